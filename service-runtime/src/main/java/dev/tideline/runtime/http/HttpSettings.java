package dev.tideline.runtime.http;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** {@code tideline.http}. */
@ConfigurationProperties("tideline.http")
public record HttpSettings(@DefaultValue List<String> allowedOrigins) {}
