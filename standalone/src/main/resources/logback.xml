<!-- Until a service takes over: commands speak for themselves. -->
<configuration>
  <root level="OFF"/>
</configuration>
