<included>
  <!-- Writing the call log must never hold up a call. Under pressure, only its INFO lines are dropped. -->
  <appender name="ASYNC" class="ch.qos.logback.classic.AsyncAppender">
    <queueSize>16384</queueSize>
    <appender-ref ref="OUT"/>
  </appender>
  <logger name="dev.tideline" level="INFO"/>
  <logger name="tideline.calls" level="INFO"/>
  <!-- The command line reports a failed start in one line. -->
  <logger name="org.springframework.boot" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="ASYNC"/>
  </root>
</included>
