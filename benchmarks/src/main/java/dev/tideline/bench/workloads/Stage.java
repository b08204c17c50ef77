package dev.tideline.bench.workloads;

import com.google.protobuf.Message;
import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Events;
import dev.tideline.bench.systems.Tenant;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.CreateRoleRequest;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PutRecordRequest;
import dev.tideline.v1.SendMessageRequest;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A new tenant in which one kind of call is about to be made so many times. Member 0 sees a brand and a channel. */
final class Stage {
    final Tideline tideline;
    final Tenant tenant;
    final String channel;
    final int calls;

    Stage(Tideline tideline, int calls) {
        this.tideline = tideline;
        this.calls = calls;
        tenant = tideline.createTenant();
        tenant.addMembers(1, List.of());
        tenant.addBrand();
        tenant.grantWorkspace(0);
        channel = tenant.addChannel("general");
    }

    static String uuid(int number) {
        return new UUID(0x4000, Long.MIN_VALUE | number).toString();
    }

    /** A JSON object with so many fields of about 60 bytes. */
    static String object(int seed, int fields) {
        return IntStream.range(0, fields)
                .mapToObj(i -> "\"field" + i + "\":\"" + Events.letters(seed + i, 48) + "\"")
                .collect(Collectors.joining(",", "{", "}"));
    }

    static PutRecordRequest.Builder record(int number, int fields) {
        return PutRecordRequest.newBuilder()
                .setEntity("order")
                .setId("order-" + number)
                .setBrandId(Events.BRAND)
                .setFields(object(number, fields));
    }

    List<Call> each(IntFunction<Call> call) {
        return IntStream.range(0, calls).mapToObj(call).toList();
    }

    List<Call> asStaff(IntFunction<Message.Builder> request) {
        return each(i -> tenant.staff().call(request.apply(i)));
    }

    List<Call> asMember(IntFunction<Message.Builder> request) {
        return each(i -> tenant.member(0).call(request.apply(i)));
    }

    /** Each call is made by another member. */
    List<Call> asMembers(Message.Builder request) {
        members(calls);
        return each(i -> tenant.member(i + 1).call(request));
    }

    List<Call> feed(String query) {
        byte[] request = tenant.member(0).get("/v1/events?" + query);
        return each(i -> encoding -> request);
    }

    /** Makes the calls beforehand, unmeasured. */
    List<OperationResponse> prepare(List<Call> operations) {
        return tideline.runAll(operations.size(), operations::get);
    }

    List<OperationResponse> prepare(int count, IntFunction<Message.Builder> operation) {
        return tideline.runAll(count, i -> tenant.staff().call(operation.apply(i)));
    }

    /** Adds members from number 1 on, and returns their ids. */
    List<String> members(int count) {
        List<String> ids =
                IntStream.rangeClosed(1, count).mapToObj(Tenant::memberId).toList();
        prepare(count, i -> AddMemberRequest.newBuilder().setId(ids.get(i)).setDisplayName("Member"));
        return ids;
    }

    List<String> roles(int count) {
        return prepare(count, i -> CreateRoleRequest.newBuilder().setName("role-" + i)).stream()
                .map(response -> response.getRole().getId())
                .toList();
    }

    List<String> records(int count) {
        return prepare(count, i -> record(i, 5)).stream()
                .map(response -> response.getRecord().getId())
                .toList();
    }

    SendMessageRequest.Builder message(String text) {
        return SendMessageRequest.newBuilder().setChannelId(channel).setText(text);
    }

    /** Sends messages as member 0, and returns their ids. */
    List<String> messages(int count) {
        return tideline.runAll(count, i -> tenant.member(0).call(message(Events.letters(i, 100)))).stream()
                .map(response -> response.getMessage().getId())
                .toList();
    }
}
