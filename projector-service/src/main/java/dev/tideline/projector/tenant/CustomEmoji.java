package dev.tideline.projector.tenant;

import com.google.protobuf.BytesValue;
import com.google.protobuf.Int32Value;
import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Emoji;
import dev.tideline.internal.EmojiList;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.Hidden;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.AddEmojiRequest;
import dev.tideline.v1.DeleteEmojiRequest;
import dev.tideline.v1.EmojiChange;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.OperationResponse;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Pattern;

/** Custom emoji: decisions, applier and reads. */
public final class CustomEmoji {
    private static final int MAX_EMOJI = 10_000;
    private static final Table<Emoji> LISTED = Table.uncached('e', Emoji.getDefaultInstance());
    private static final Table<BytesValue> IMAGES = Table.uncached('E', BytesValue.getDefaultInstance());
    private static final Table<Int32Value> COUNT = Table.uncached('#', Int32Value.getDefaultInstance());

    /** The first bytes of each format, read as ISO 8859-1. */
    private static final Map<String, Pattern> SIGNATURES = Map.of(
            "image/png", Pattern.compile("\\x89PNG\\r\\n\\x1a\\n"),
            "image/gif", Pattern.compile("GIF8[79]a"),
            "image/jpeg", Pattern.compile("\\xff\\xd8\\xff"),
            "image/webp", Pattern.compile("(?s)RIFF....WEBP"));

    private CustomEmoji() {}

    public static OperationResponse.Builder add(Step step, AddEmojiRequest request) {
        step.viewer().requireModerator();
        String image = request.getImage().toString(StandardCharsets.ISO_8859_1);
        String mediaType = SIGNATURES.entrySet().stream()
                .filter(format -> format.getValue().matcher(image).lookingAt())
                .map(Map.Entry::getKey)
                .findAny()
                .orElseThrow(() -> Refusal.invalid("image must be a PNG, GIF, WebP or JPEG"));
        if (step.state().in(LISTED).at(request.getName()).exists()) {
            throw Code.ALREADY_EXISTS.because("emoji " + Refusal.quote(request.getName()) + " already exists");
        }
        if (step.state().in(COUNT).orEmpty().getValue() >= MAX_EMOJI) {
            throw Code.FAILED_PRECONDITION.because("a tenant may have at most 10,000 emoji");
        }
        step.emit(changed(step, request.getName(), mediaType).setImage(request.getImage()));
        return Step.response();
    }

    public static OperationResponse.Builder delete(Step step, DeleteEmojiRequest request) {
        step.viewer().requireModerator();
        step.emit(changed(step, require(step.state(), request.getName()).getName(), ""));
        return Step.response();
    }

    public static void apply(Edit edit, Envelope event) {
        TenantState state = edit.state();
        String name = event.getEmoji().getName();
        String mediaType = event.getEmoji().getMediaType();
        if (mediaType.isEmpty()) {
            edit.delete(state.in(LISTED).at(name));
            edit.delete(state.in(IMAGES).at(name));
        } else {
            edit.put(
                    state.in(LISTED).at(name),
                    Emoji.newBuilder()
                            .setName(name)
                            .setMediaType(mediaType)
                            .setSeq(event.getSeq())
                            .build());
            edit.put(state.in(IMAGES).at(name), BytesValue.of(event.getImage()));
        }
        edit.put(state.in(COUNT), Int32Value.of(state.in(COUNT).orEmpty().getValue() + (mediaType.isEmpty() ? -1 : 1)));
    }

    public static EmojiList list(TenantState state) {
        EmojiList.Builder list = EmojiList.newBuilder();
        state.in(LISTED).forEach(list::addItems);
        return list.build();
    }

    public static Emoji image(TenantState state, String name) {
        return require(state, name).toBuilder()
                .setImage(state.in(IMAGES).at(name).orEmpty().getValue())
                .build();
    }

    private static Emoji require(TenantState state, String name) {
        Emoji emoji = state.in(LISTED).at(name).find();
        if (emoji == null) {
            throw Hidden.notFound("emoji", name, false);
        }
        return emoji;
    }

    private static Envelope.Builder changed(Step step, String name, String mediaType) {
        return step.event(OwnType.EMOJI_CHANGED, Audiences.EVERYONE, name)
                .setEmoji(EmojiChange.newBuilder().setName(name).setMediaType(mediaType));
    }
}
