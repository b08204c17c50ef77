package dev.tideline.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs HS256 tokens that last a day. */
final class Tokens {
    private static final String HEADER = base64("{\"alg\":\"HS256\",\"typ\":\"JWT\"}".getBytes(UTF_8));

    private final long issuedAt = Instant.now().getEpochSecond();
    private final Mac mac;

    Tokens(String secret) {
        try {
            mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), mac.getAlgorithm()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    String sign(String tenant, String plane, String sub) {
        String claims = "{\"tenant\":\"" + tenant + "\",\"plane\":\"" + plane + "\",\"sub\":\"" + sub + "\",\"iat\":"
                + issuedAt + ",\"exp\":" + (issuedAt + 86_400) + "}";
        String signed = HEADER + "." + base64(claims.getBytes(UTF_8));
        return signed + "." + base64(mac.doFinal(signed.getBytes(UTF_8)));
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
