<configuration>
  <appender name="OUT" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <include resource="dev/tideline/standalone/log-levels.xml"/>
</configuration>
