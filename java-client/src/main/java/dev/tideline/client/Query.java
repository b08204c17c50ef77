package dev.tideline.client;

import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.tideline.v1.GetMessagesRequest;
import dev.tideline.v1.GetMessagesResponse;
import dev.tideline.v1.GetRecordsRequest;
import dev.tideline.v1.GetRecordsResponse;
import dev.tideline.v1.GetServerInfoRequest;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.IssueTokenRequest;
import dev.tideline.v1.IssueTokenResponse;
import dev.tideline.v1.ListBrandsRequest;
import dev.tideline.v1.ListBrandsResponse;
import dev.tideline.v1.ListChannelMembersRequest;
import dev.tideline.v1.ListChannelsRequest;
import dev.tideline.v1.ListChannelsResponse;
import dev.tideline.v1.ListGrantsRequest;
import dev.tideline.v1.ListGrantsResponse;
import dev.tideline.v1.ListMembersRequest;
import dev.tideline.v1.ListMembersResponse;
import dev.tideline.v1.ListMessagesRequest;
import dev.tideline.v1.ListMessagesResponse;
import dev.tideline.v1.ListRecordsRequest;
import dev.tideline.v1.ListRecordsResponse;
import dev.tideline.v1.ListWebhookAttemptsRequest;
import dev.tideline.v1.ListWebhookAttemptsResponse;
import dev.tideline.v1.ListWebhooksRequest;
import dev.tideline.v1.ListWebhooksResponse;
import dev.tideline.v1.ListWorkspacesRequest;
import dev.tideline.v1.ListWorkspacesResponse;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import dev.tideline.v1.SendTypingRequest;
import dev.tideline.v1.SendTypingResponse;
import dev.tideline.v1.ServerInfo;
import dev.tideline.v1.SetPresenceRequest;
import dev.tideline.v1.SetPresenceResponse;

/** A unary method of ServerService, with its request type {@code Q} and its response type {@code R}. */
public final class Query<Q extends Message, R extends Message> {
    public static final Query<GetStateRequest, GetStateResponse> GET_STATE = new Query<>(GetStateResponse.parser());
    public static final Query<GetServerInfoRequest, ServerInfo> GET_SERVER_INFO = new Query<>(ServerInfo.parser());
    public static final Query<IssueTokenRequest, IssueTokenResponse> ISSUE_TOKEN =
            new Query<>(IssueTokenResponse.parser());
    public static final Query<ReadEventsRequest, ReadEventsResponse> READ_EVENTS =
            new Query<>(ReadEventsResponse.parser());
    public static final Query<ListMessagesRequest, ListMessagesResponse> LIST_MESSAGES =
            new Query<>(ListMessagesResponse.parser());
    public static final Query<GetMessagesRequest, GetMessagesResponse> GET_MESSAGES =
            new Query<>(GetMessagesResponse.parser());
    public static final Query<GetRecordsRequest, GetRecordsResponse> GET_RECORDS =
            new Query<>(GetRecordsResponse.parser());
    public static final Query<ListRecordsRequest, ListRecordsResponse> LIST_RECORDS =
            new Query<>(ListRecordsResponse.parser());
    public static final Query<ListMembersRequest, ListMembersResponse> LIST_MEMBERS =
            new Query<>(ListMembersResponse.parser());
    public static final Query<ListChannelsRequest, ListChannelsResponse> LIST_CHANNELS =
            new Query<>(ListChannelsResponse.parser());
    public static final Query<ListChannelMembersRequest, ListMembersResponse> LIST_CHANNEL_MEMBERS =
            new Query<>(ListMembersResponse.parser());
    public static final Query<ListWorkspacesRequest, ListWorkspacesResponse> LIST_WORKSPACES =
            new Query<>(ListWorkspacesResponse.parser());
    public static final Query<ListBrandsRequest, ListBrandsResponse> LIST_BRANDS =
            new Query<>(ListBrandsResponse.parser());
    public static final Query<ListGrantsRequest, ListGrantsResponse> LIST_GRANTS =
            new Query<>(ListGrantsResponse.parser());
    public static final Query<ListWebhooksRequest, ListWebhooksResponse> LIST_WEBHOOKS =
            new Query<>(ListWebhooksResponse.parser());
    public static final Query<ListWebhookAttemptsRequest, ListWebhookAttemptsResponse> LIST_WEBHOOK_ATTEMPTS =
            new Query<>(ListWebhookAttemptsResponse.parser());
    public static final Query<SendTypingRequest, SendTypingResponse> SEND_TYPING =
            new Query<>(SendTypingResponse.parser());
    public static final Query<SetPresenceRequest, SetPresenceResponse> SET_PRESENCE =
            new Query<>(SetPresenceResponse.parser());

    private final Parser<R> responseParser;

    private Query(Parser<R> responseParser) {
        this.responseParser = responseParser;
    }

    R send(TidelineClient client, Q request) {
        return client.unary(request, null, responseParser);
    }
}
