package dev.tideline.gateway.view;

import dev.tideline.domain.event.Reader;
import dev.tideline.internal.ChannelAccess;
import dev.tideline.internal.View;
import dev.tideline.v1.Audience.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A member's access as the projector answered it. It never changes. */
final class AnsweredAccess implements Access {
    private final View view;

    /** Made when a kind is first asked about, as most calls meet events of only one. */
    private final Map<Kind, Map<String, Long>> starts = new ConcurrentHashMap<>(4);

    AnsweredAccess(View view) {
        this.view = view;
    }

    @Override
    public long start(Kind kind, String id) {
        return starts.computeIfAbsent(kind, this::index).getOrDefault(id, Reader.NO_ACCESS);
    }

    @Override
    public List<String> ids(Kind kind) {
        return switch (kind) {
            case WORKSPACE -> view.getWorkspaceIdsList();
            case BRAND -> view.getBrandIdsList();
            case CHANNEL ->
                view.getChannelsList().stream().map(ChannelAccess::getChannelId).toList();
        };
    }

    @Override
    public int size() {
        return view.getWorkspaceIdsCount() + view.getBrandIdsCount() + view.getChannelsCount();
    }

    private Map<String, Long> index(Kind kind) {
        Map<String, Long> byId = new HashMap<>();
        if (kind == Kind.CHANNEL) {
            view.getChannelsList().forEach(access -> byId.put(access.getChannelId(), access.getStartSeq()));
        } else {
            ids(kind).forEach(id -> byId.put(id, 0L));
        }
        return byId;
    }
}
