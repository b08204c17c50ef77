package dev.tideline.transport.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.domain.failure.SetupProblem;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** {@code tideline.internal}: the secret that the services show to each other. */
@ConfigurationProperties("tideline.internal")
public record InternalSettings(@DefaultValue("") String secret) {
    private static final int MIN_LENGTH = 32;

    public InternalSettings {
        if (secret.length() < MIN_LENGTH) {
            throw new SetupProblem(
                    "TIDELINE_INTERNAL_SECRET needs " + MIN_LENGTH + " characters or more, the same for every service");
        }
    }

    public String authorization() {
        return "Bearer " + secret;
    }

    public boolean accepts(@Nullable String authorization) {
        return authorization != null
                && MessageDigest.isEqual(
                        authorization.getBytes(UTF_8), authorization().getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "InternalSettings";
    }
}
