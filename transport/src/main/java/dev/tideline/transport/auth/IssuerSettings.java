package dev.tideline.transport.auth;

import dev.tideline.domain.failure.SetupProblem;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** An outside issuer of tokens, under the names that Spring Security uses. */
@ConfigurationProperties(IssuerSettings.PREFIX)
public record IssuerSettings(
        @Nullable String issuerUri,
        @Nullable String jwkSetUri,
        @DefaultValue List<String> audiences) {
    public static final String PREFIX = "spring.security.oauth2.resourceserver.jwt";

    public IssuerSettings {
        if ((issuerUri != null || jwkSetUri != null) && (issuerUri == null || audiences.isEmpty())) {
            throw new SetupProblem("Outside tokens need both " + PREFIX
                    + ".issuer-uri and .audiences, so that tokens meant for others are refused");
        }
    }
}
