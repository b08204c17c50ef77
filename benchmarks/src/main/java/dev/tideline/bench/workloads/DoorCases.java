package dev.tideline.bench.workloads;

import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Caller;
import dev.tideline.bench.systems.Events;
import dev.tideline.v1.ListMessagesRequest;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The other ways in: gRPC-Web, server-sent events, MCP and plain GETs, and the headers that real clients add. */
final class DoorCases {
    private static final String GRPC_OK = "grpc-status: 0";

    private DoorCases() {}

    static List<CallCase> all() {
        return List.of(
                CallCase.small("Publish, 1 event with a key", stage -> keyed(stage, 1)),
                CallCase.large("Publish, 1,000 events with a key", stage -> keyed(stage, 1_000)),
                CallCase.small(
                                "gRPC-Web Publish, 1 event",
                                stage -> stage.each(i -> stage.tenant.staff().grpcWeb(Events.batch(i, 1))))
                        .answering(GRPC_OK),
                read("gRPC-Web ListMessages, 200", stage -> member(stage).grpcWeb(listMessages(stage)))
                        .answering(GRPC_OK),
                read(
                        "ListMessages, 200 gzipped",
                        stage -> member(stage).with("Accept-Encoding", "gzip").call(listMessages(stage))),
                events("SSE feed, 1000", "/v1/events/stream", "\"caught_up\":true"),
                events("SSE Subscribe, 1000", "/v1/subscribe?changes=*&skip_presence=true", "\"caughtUp\":true"),
                tool("MCP events_list, 1", "events_list", DoorCases::published, stage -> "{\"limit\":1}"),
                tool("MCP events_list, 200", "events_list", DoorCases::published, stage -> "{\"limit\":200}"),
                tool("MCP state_get", "state_get", stage -> {}, stage -> "{}"),
                tool(
                        "MCP messages_list, 200",
                        "messages_list",
                        stage -> stage.messages(200),
                        stage -> "{\"channelId\":\"" + stage.channel + "\",\"limit\":200}"),
                read("Emoji list, 100", stage -> {
                            stage.prepare(100, i -> OperationCases.emoji(i, 1024));
                            return get(stage, "/emoji");
                        })
                        .onlyJson());
    }

    private static List<Call> keyed(Stage stage, int events) {
        return stage.each(
                i -> stage.tenant.staff().with("Idempotency-Key", "key-" + i).call(Events.batch(i, events)));
    }

    private static CallCase read(String name, Function<Stage, Call> call) {
        return CallCase.large(name, stage -> Collections.nCopies(stage.calls, call.apply(stage)))
                .repeated();
    }

    private static CallCase events(String name, String path, String caughtUp) {
        return read(name, stage -> {
                    published(stage);
                    return get(stage, path);
                })
                .streamingUntil(caughtUp);
    }

    private static CallCase tool(String name, String tool, Consumer<Stage> prepare, Function<Stage, String> arguments) {
        return read(name, stage -> {
                    prepare.accept(stage);
                    return member(stage)
                            .post(
                                    "/mcp",
                                    "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\""
                                            + tool + "\",\"arguments\":" + arguments.apply(stage) + "}}");
                })
                .onlyJson()
                .answering("\"structuredContent\"");
    }

    private static void published(Stage stage) {
        stage.tenant.run(Events.batch(0, 1_000).toBuilder());
    }

    private static ListMessagesRequest listMessages(Stage stage) {
        stage.messages(200);
        return ListMessagesRequest.newBuilder()
                .setChannelId(stage.channel)
                .setLimit(200)
                .build();
    }

    private static Call get(Stage stage, String path) {
        return encoding -> member(stage).get(path);
    }

    private static Caller member(Stage stage) {
        return stage.tenant.member(0);
    }
}
