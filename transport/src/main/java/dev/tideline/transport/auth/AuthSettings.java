package dev.tideline.transport.auth;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** {@code tideline.auth}. The secret is usually given as {@code TIDELINE_AUTH_SECRET}. */
@ConfigurationProperties("tideline.auth")
public record AuthSettings(@Nullable String secret) {
    public Optional<SigningSecret> signingSecret() {
        return Optional.ofNullable(secret).map(SigningSecret::new);
    }

    @Override
    public String toString() {
        return "AuthSettings";
    }
}
