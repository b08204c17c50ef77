package dev.tideline.standalone;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** {@code tideline.disk}, for the embedded mode. */
@ConfigurationProperties("tideline.disk")
record DiskSettings(@DefaultValue("512MB") DataSize minFree) {}
