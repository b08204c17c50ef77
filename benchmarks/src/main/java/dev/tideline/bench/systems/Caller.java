package dev.tideline.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import java.nio.ByteBuffer;

/** Builds HTTP requests that carry one token. */
public final class Caller {
    private final String token;
    private final String headers;

    Caller(String token) {
        this(token, "");
    }

    private Caller(String token, String headers) {
        this.token = token;
        this.headers = headers;
    }

    public String token() {
        return token;
    }

    public Caller with(String header, String value) {
        return new Caller(token, headers + header + ": " + value + "\r\n");
    }

    /** A call of the method that takes this request. */
    public Call call(Message request) {
        boolean stream = methodOf(request).isServerStreaming();
        Call encoded = rpc(request, stream ? "connect+" : "", stream);
        return stream || !headers.isEmpty() ? encoded : new Call.Plain(token, request, encoded);
    }

    public Call call(Message.Builder request) {
        return call(request.build());
    }

    public Call grpcWeb(Message request) {
        return rpc(request, "grpc-web+", true);
    }

    public Call post(String path, String json) {
        return encoding -> post(path, "json", json.getBytes(UTF_8), false);
    }

    public byte[] get(String pathAndQuery) {
        return (head("GET " + pathAndQuery) + "\r\n").getBytes(UTF_8);
    }

    private Call rpc(Message request, String family, boolean framed) {
        MethodDescriptor method = methodOf(request);
        String path = "/" + method.getService().getFullName() + "/" + method.getName();
        return encoding -> post(path, family + encoding.subtype, encoding.encode(request), framed);
    }

    private byte[] post(String path, String subtype, byte[] message, boolean framed) {
        int length = message.length + (framed ? 5 : 0);
        byte[] head = (head("POST " + path) + "Content-Type: application/" + subtype + "\r\nContent-Length: " + length
                        + "\r\n\r\n")
                .getBytes(UTF_8);
        ByteBuffer request = ByteBuffer.allocate(head.length + length).put(head);
        if (framed) {
            request.put((byte) 0).putInt(message.length);
        }
        return request.put(message).array();
    }

    private String head(String methodAndPath) {
        return methodAndPath + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + token + "\r\n" + headers;
    }

    private static MethodDescriptor methodOf(Message request) {
        return request.getDescriptorForType().getFile().getServices().get(0).getMethods().stream()
                .filter(candidate -> candidate.getInputType().equals(request.getDescriptorForType()))
                .findFirst()
                .orElseThrow();
    }
}
