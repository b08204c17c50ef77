<included>
  <!-- Writing the call log must never hold up a call. Under pressure, only its INFO lines are dropped. -->
  <appender name="ASYNC" class="ch.qos.logback.classic.AsyncAppender">
    <queueSize>16384</queueSize>
    <appender-ref ref="OUT"/>
  </appender>
  <appender name="FATAL" class="dev.tideline.standalone.FatalErrors"/>

  <logger name="dev.tideline" level="INFO"/>
  <logger name="tideline.calls" level="INFO"/>
  <!-- The command line reports a failed start in one line. -->
  <logger name="org.springframework.boot" level="OFF"/>
  <!-- It would report each poll that ends at its bound in bytes. A real failure is thrown as well. -->
  <logger name="org.apache.kafka.clients.consumer.internals.CompletedFetch" level="OFF"/>
  <!-- They would name receivers, and report each failure of one, which is its tenant's business. -->
  <logger name="reactor.netty.http.client" level="OFF"/>
  <logger name="reactor.netty.resources" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="ASYNC"/>
    <appender-ref ref="FATAL"/>
  </root>
</included>
