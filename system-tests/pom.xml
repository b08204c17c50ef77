<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tideline</groupId>
    <artifactId>tideline</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>system-tests</artifactId>
  <description>The tests and trials of the whole platform.</description>

  <properties>
    <included.tests>**/*IT.java</included.tests>
    <excluded.tests>**/*OutsideIT.java</excluded.tests>
    <included.trial>none</included.trial>
    <excludedGroups>heavy</excludedGroups>
    <test.kafka/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tideline</groupId>
      <artifactId>standalone</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tideline</groupId>
      <artifactId>projector-service</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>${archunit.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-kafka</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- WorstCaseTest needs the small heap. -->
          <argLine>-Xmx192m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <forkCount>2</forkCount>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseParallelGC</argLine>
          <!-- The tests spend much of their time waiting for a server. -->
          <forkCount>2</forkCount>
          <systemPropertyVariables>
            <test.kafka>${test.kafka}</test.kafka>
          </systemPropertyVariables>
          <includes>
            <include>${included.tests}</include>
            <include>${included.trial}</include>
          </includes>
          <excludes>
            <exclude>${excluded.tests}</exclude>
          </excludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Adds the tests that need Node, Chromium, nginx, grpcurl or libfaketime. .ci/install-tools installs those. -->
    <profile>
      <id>outside</id>
      <properties>
        <excluded.tests>none</excluded.tests>
        <included.trial>**/EmbeddedFaultTrial.java</included.trial>
      </properties>
    </profile>
    <!-- Adds the tests that fill a heap or a budget, which take two minutes. -->
    <profile>
      <id>heavy</id>
      <properties>
        <excludedGroups/>
      </properties>
    </profile>
    <!-- Runs the integration tests on a Kafka in Docker. -->
    <profile>
      <id>containers</id>
      <properties>
        <test.kafka>container</test.kafka>
      </properties>
    </profile>
    <!-- Each of these runs one trial in place of the integration tests. See docs/operations.md. -->
    <profile>
      <id>cluster</id>
      <properties>
        <included.tests>**/ClusterFaultTrial.java</included.tests>
      </properties>
    </profile>
    <profile>
      <id>faults</id>
      <properties>
        <included.tests>**/EmbeddedFaultTrial.java</included.tests>
      </properties>
    </profile>
    <profile>
      <id>full-disk</id>
      <properties>
        <included.tests>**/FullDiskTrial.java</included.tests>
      </properties>
    </profile>
    <profile>
      <id>soak</id>
      <properties>
        <included.tests>**/SoakTrial.java</included.tests>
      </properties>
    </profile>
  </profiles>
</project>
