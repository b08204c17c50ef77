package dev.tideline.trial;

import dev.tideline.client.ErrorCode;
import dev.tideline.client.RetryPolicy;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import dev.tideline.transport.auth.SigningSecret;
import dev.tideline.trial.History.Room;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.CreateChannelRequest;
import dev.tideline.v1.CreateTenantRequest;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.PutWorkspaceRequest;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** One tenant of a trial: three members, two channels, a workspace, and calls that hop between servers until one answers. */
final class Tenant {
    static final String WORKSPACE = new UUID(0, 1).toString();

    private static final Duration RETRY_PAUSE = Duration.ofMillis(100);
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(2))
            .build();

    final String id;
    final History history = new History();
    final Map<Room, String> channels = new EnumMap<>(Room.class);
    final Map<ErrorCode, Integer> failedWrites = new ConcurrentHashMap<>();

    private final Site site;
    private final Random hops;
    private final Map<String, String> tokens = new ConcurrentHashMap<>();

    Tenant(String id, Site site, long seed) {
        this.id = id;
        this.site = site;
        hops = new Random(seed);
        TidelineClient staff = client(site.ingests(), History.AUDITOR).withRetries(RetryPolicy.DEFAULT);
        staff.operate(CreateTenantRequest.newBuilder().setName(id).build());
        History.MEMBERS.forEach(member -> staff.operate(AddMemberRequest.newBuilder()
                .setId(member)
                .setDisplayName(member)
                .build()));
        staff.operate(PutWorkspaceRequest.newBuilder().setId(WORKSPACE).build());
        staff.operate(GrantRequest.newBuilder()
                .setMemberId(History.INSIDER)
                .setWorkspaceId(WORKSPACE)
                .setWrite(true)
                .build());
        for (Room room : Room.values()) {
            CreateChannelRequest request = CreateChannelRequest.newBuilder()
                    .setName(room.name())
                    .setPrivate(room == Room.PRIVATE)
                    .addMemberIds(History.INSIDER)
                    .build();
            channels.put(room, staff.operate(request).getChannel().getId());
        }
    }

    <T> T write(String member, Function<TidelineClient, T> call) {
        return persist(site.ingests(), member, client -> {
            try {
                return call.apply(client);
            } catch (TidelineException e) {
                failedWrites.merge(e.code(), 1, Integer::sum);
                throw e;
            }
        });
    }

    <T> T read(String member, Function<TidelineClient, T> call) {
        return persist(site.gateways(), member, call);
    }

    String token(String member) {
        return tokens.computeIfAbsent(member, absent -> {
            Instant now = Instant.now();
            return new SigningSecret(site.secret())
                    .mint(id, member, member.equals(History.AUDITOR), now, now.plus(Duration.ofDays(7)));
        });
    }

    private <T> T persist(List<URI> servers, String member, Function<TidelineClient, T> call) {
        while (true) {
            try {
                return call.apply(client(servers, member));
            } catch (TidelineException e) {
                if (!e.isTransient()) {
                    throw e;
                }
                LockSupport.parkNanos(RETRY_PAUSE.toNanos());
            }
        }
    }

    private TidelineClient client(List<URI> servers, String member) {
        return new TidelineClient(servers.get(hops.nextInt(servers.size())), () -> token(member), HTTP)
                .withRetries(RetryPolicy.DEFAULT.givingUpAfter(Duration.ZERO));
    }
}
