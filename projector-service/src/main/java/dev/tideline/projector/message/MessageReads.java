package dev.tideline.projector.message;

import dev.tideline.domain.event.Names;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.store.Page;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.storage.Key;
import dev.tideline.v1.GetMessagesRequest;
import dev.tideline.v1.GetMessagesResponse;
import dev.tideline.v1.ListMessagesRequest;
import dev.tideline.v1.ListMessagesResponse;
import dev.tideline.v1.Message;
import java.util.LinkedHashSet;

/** History, and messages by id. */
public final class MessageReads {
    private static final int USUAL_LIMIT = 50;
    private static final int MAX_LIMIT = 200;

    private MessageReads() {}

    public static ListMessagesResponse list(Viewer viewer, ListMessagesRequest request) {
        int limit = Page.limit(request.getLimit(), USUAL_LIMIT, MAX_LIMIT);
        Names.checkNotNegative("before_seq", request.getBeforeSeq());
        String channelId = viewer.seenChannel(request.getChannelId()).getId();
        long rootSeq = request.getThreadRootId().isEmpty()
                ? 0
                : MessageDecisions.rootSeq(MessageDecisions.seen(viewer, request.getThreadRootId()), channelId);
        Slot<Message> history = Messages.history(viewer.state(), channelId, rootSeq);
        Page<Message> page = new Page<>(history, "", limit);
        history.scan(
                request.getBeforeSeq() == 0
                        ? Key.ROOT
                        : history.at(Messages.newestFirst(request.getBeforeSeq() - 1))
                                .key(),
                page::offer);
        return ListMessagesResponse.newBuilder()
                .addAllMessages(page.items())
                .setHasMore(page.hasMore())
                .build();
    }

    public static GetMessagesResponse get(Viewer viewer, GetMessagesRequest request) {
        Names.checkCount("ids", request.getIdsCount(), MAX_LIMIT);
        GetMessagesResponse.Builder response = GetMessagesResponse.newBuilder();
        long bytes = 0;
        for (String id : new LinkedHashSet<>(request.getIdsList())) {
            Message message = Messages.find(viewer.state(), MessageId.parse(id));
            if (message != null && viewer.sees(Audiences.channel(message.getChannelId()))) {
                response.addMessages(message);
                bytes += message.getSerializedSize();
                Page.checkBatchSize("messages", bytes);
            }
        }
        return response.build();
    }
}
