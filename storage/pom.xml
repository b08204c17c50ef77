<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tideline</groupId>
    <artifactId>tideline</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>storage</artifactId>
  <description>What the projector's and the gateway's RocksDB databases have in common.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tideline</groupId>
      <artifactId>domain</artifactId>
    </dependency>
    <dependency>
      <groupId>org.rocksdb</groupId>
      <artifactId>rocksdbjni</artifactId>
    </dependency>
  </dependencies>
</project>
