<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>dev.tideline</groupId>
  <artifactId>tideline</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>A Kafka-backed event-sourcing platform with a cursor feed and a resumable stream.</description>

  <modules>
    <module>schemas</module>
    <module>java-client</module>
    <module>domain</module>
    <module>transport</module>
    <module>kafka</module>
    <module>storage</module>
    <module>ingest-service</module>
    <module>projector-service</module>
    <module>gateway-service</module>
    <module>webhook-service</module>
    <module>standalone</module>
    <module>system-tests</module>
    <module>benchmarks</module>
    <module>microbenchmarks</module>
  </modules>

  <properties>
    <java.version>17</java.version>
    <archunit.version>1.5.1</archunit.version>
    <bucket4j.version>8.21.0</bucket4j.version>
    <error-prone.version>2.42.0</error-prone.version>
    <ipaddress.version>5.6.2</ipaddress.version>
    <jqwik.version>1.9.3</jqwik.version>
    <!-- The version that the Kafka clients are built against. -->
    <lz4.version>1.11.2</lz4.version>
    <mcp.version>2.2.0</mcp.version>
    <nullaway.version>0.14.4</nullaway.version>
    <picocli.version>4.7.7</picocli.version>
    <roaring.version>1.6.30</roaring.version>
    <!-- The version that Kafka Streams is built against. -->
    <rocksdb.version>10.1.3</rocksdb.version>
    <standardwebhooks.version>1.3.0</standardwebhooks.version>
    <!-- The version that the Kafka clients are built against. -->
    <zstd.version>1.5.7-17</zstd.version>
    <!-- Else the classes of a renamed message would stay behind, and break the next build. -->
    <protobuf.compiler.incremental>false</protobuf.compiler.incremental>
    <error-prone.flags>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/generated-.*</error-prone.flags>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.tideline</groupId>
        <artifactId>schemas</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tideline</groupId>
        <artifactId>domain</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tideline</groupId>
        <artifactId>transport</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tideline</groupId>
        <artifactId>kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tideline</groupId>
        <artifactId>storage</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.roaringbitmap</groupId>
        <artifactId>RoaringBitmap</artifactId>
        <version>${roaring.version}</version>
      </dependency>
      <dependency>
        <groupId>org.rocksdb</groupId>
        <artifactId>rocksdbjni</artifactId>
        <version>${rocksdb.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>${jqwik.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>io.github.ascopes</groupId>
          <artifactId>protobuf-maven-plugin</artifactId>
          <version>3.10.3</version>
          <!-- Drops the gRPC generator that the Boot parent configures. -->
          <configuration combine.self="override">
            <cleanOutputDirectories>true</cleanOutputDirectories>
            <protocVersion>${protobuf-java.version}</protocVersion>
            <importPaths>
              <importPath>${project.basedir}/../schemas/src/main/protobuf</importPath>
              <importPath>${project.basedir}/../domain/src/main/protobuf</importPath>
            </importPaths>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <executions>
            <!-- A module gives this a phase to share its tests' fixtures. Without the jar, -Dmaven.test.skip would fail. -->
            <execution>
              <id>share-fixtures</id>
              <phase>none</phase>
              <goals>
                <goal>test-jar</goal>
              </goals>
              <configuration>
                <skip>false</skip>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <configuration>
            <argLine>-XX:TieredStopAtLevel=1 -XX:+UseParallelGC</argLine>
            <properties>
              <configurationParameters>
                jqwik.database=
                jqwik.reporting.onlyfailures=true
              </configurationParameters>
            </properties>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- The linters run unless -Dquick is given. -->
    <profile>
      <id>lint</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <showWarnings>true</showWarnings>
              <compilerArgs>
                <arg>-Werror</arg>
                <arg>-Xlint:rawtypes,unchecked</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>${error-prone.version}</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>${nullaway.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${error-prone.flags} -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${error-prone.flags} -Xep:NullAway:OFF -XepOpt:NullAway:OnlyNullMarked=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <palantirJavaFormat>
                  <version>2.103.0</version>
                </palantirJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
