package dev.tideline.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tideline.v1.AddEmojiRequest;
import dev.tideline.v1.DeleteEmojiRequest;
import dev.tideline.v1.Event;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** Custom emoji, from the upload to the image that a browser gets. */
class EmojiIT {
    private static final ByteString GIF =
            ByteString.copyFrom(Base64.getDecoder().decode("R0lGODlhAQABAAAAACH5BAEAAAAALAAAAAABAAEAAAI="));

    private final TestTenant tenant = new TestTenant(TestServer.shared());

    @Test
    void anImageIsServedAsSentToItsOwnTenantUntilItIsDeleted() throws IOException, InterruptedException {
        tenant.addMember("ann");
        String token = tenant.token("ann");
        try (RawStream stream = tenant.follow(token)) {
            long seq = add(GIF);
            assertThat(stream.first(Event::getEmojiChanged).getSeq()).isEqualTo(seq);
        }
        String url = JsonMapper.shared()
                .readTree(tenant.get(token, "/emoji").body())
                .at("/items/0/url")
                .asString();

        HttpResponse<byte[]> image =
                TestTenant.HTTP.send(tenant.request(token, url).build(), HttpResponse.BodyHandlers.ofByteArray());
        assertThat(image.body()).isEqualTo(GIF.toByteArray());
        assertThat(image.headers().firstValue("Content-Type")).contains("image/gif");
        assertThat(image.headers().firstValue("X-Content-Type-Options")).contains("nosniff");
        assertThat(tenant.get(new TestTenant(tenant.server).staffToken(), url).statusCode())
                .isEqualTo(404);

        tenant.staff.operate(DeleteEmojiRequest.newBuilder().setName("wave").build());
        assertThat(tenant.get(token, url).statusCode()).isEqualTo(404);
        assertThat(tenant.get(token, "/emoji").body()).isEqualTo("{\"items\":[]}");
    }

    @Test
    void onlySmallRasterImagesAreTaken() {
        assertThatThrownBy(() -> add(ByteString.copyFromUtf8("<svg xmlns='http://www.w3.org/2000/svg'/>")))
                .hasMessageContaining("PNG, GIF, WebP or JPEG");
        assertThatThrownBy(() -> add(GIF.concat(ByteString.copyFrom(new byte[256 * 1024]))))
                .hasMessageContaining("256 KiB");
    }

    private long add(ByteString image) {
        return tenant.staff
                .operate(AddEmojiRequest.newBuilder()
                        .setName("wave")
                        .setImage(image)
                        .build())
                .getSeq();
    }
}
