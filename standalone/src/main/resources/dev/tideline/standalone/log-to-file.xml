<configuration>
  <springProperty name="FILE" source="logging.file.name"/>
  <appender name="OUT" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>${FILE}</file>
    <rollingPolicy class="ch.qos.logback.core.rolling.FixedWindowRollingPolicy">
      <fileNamePattern>${FILE}.%i</fileNamePattern>
      <maxIndex>4</maxIndex>
    </rollingPolicy>
    <triggeringPolicy class="ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy">
      <maxFileSize>50MB</maxFileSize>
    </triggeringPolicy>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <include resource="dev/tideline/standalone/log-levels.xml"/>
</configuration>
