<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tideline</groupId>
    <artifactId>tideline</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>gateway-service</artifactId>
  <description>Tails the event log and serves the feed, the streams and every read.</description>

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
      <groupId>dev.tideline</groupId>
      <artifactId>storage</artifactId>
    </dependency>
    <dependency>
      <groupId>at.yawk.lz4</groupId>
      <artifactId>lz4-java</artifactId>
      <version>${lz4.version}</version>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp</artifactId>
      <version>${mcp.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${project.build.directory}/descriptors</directory>
        <targetPath>dev/tideline/gateway/schema</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>io.github.ascopes</groupId>
        <artifactId>protobuf-maven-plugin</artifactId>
        <executions>
          <!-- The public API with its comments, which the generated classes drop. -->
          <execution>
            <id>describe-api</id>
            <goals>
              <goal>generate</goal>
            </goals>
            <configuration>
              <sourceDirectories>
                <sourceDirectory>${project.basedir}/../schemas/src/main/protobuf</sourceDirectory>
              </sourceDirectories>
              <javaEnabled>false</javaEnabled>
              <cleanOutputDirectories>false</cleanOutputDirectories>
              <embedSourcesInClassOutputs>false</embedSourcesInClassOutputs>
              <registerAsCompilationRoot>false</registerAsCompilationRoot>
              <outputDescriptorFile>${project.build.directory}/descriptors/api.binpb</outputDescriptorFile>
              <outputDescriptorIncludeImports>true</outputDescriptorIncludeImports>
              <outputDescriptorIncludeSourceInfo>true</outputDescriptorIncludeSourceInfo>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
