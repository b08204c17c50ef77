<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tideline</groupId>
    <artifactId>tideline</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ingest-service</artifactId>
  <description>Checks each operation, appends it to Kafka and answers with its reply.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tideline</groupId>
      <artifactId>transport</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tideline</groupId>
      <artifactId>kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>com.bucket4j</groupId>
      <artifactId>bucket4j_jdk17-core</artifactId>
      <version>${bucket4j.version}</version>
    </dependency>
  </dependencies>
</project>
