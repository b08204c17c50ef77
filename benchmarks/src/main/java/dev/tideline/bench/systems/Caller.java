package dev.tideline.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import java.nio.ByteBuffer;

/** Builds HTTP requests that carry one token. */
public final class Caller {
    private final String headers;

    Caller(String token) {
        headers = " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + token + "\r\n";
    }

    /** A call of the method that takes this request. */
    public Call call(Message request) {
        MethodDescriptor method = request.getDescriptorForType().getFile().getServices().get(0).getMethods().stream()
                .filter(candidate -> candidate.getInputType().equals(request.getDescriptorForType()))
                .findFirst()
                .orElseThrow();
        return encoding -> post(method, encoding, encoding.encode(request));
    }

    public Call call(Message.Builder request) {
        return call(request.build());
    }

    public byte[] get(String pathAndQuery) {
        return ("GET " + pathAndQuery + headers + "\r\n").getBytes(UTF_8);
    }

    private byte[] post(MethodDescriptor method, Encoding encoding, byte[] message) {
        boolean stream = method.isServerStreaming();
        int length = message.length + (stream ? 5 : 0);
        byte[] head = ("POST /" + method.getService().getFullName() + "/" + method.getName() + headers
                        + "Content-Type: application/" + (stream ? "connect+" : "") + encoding.subtype
                        + "\r\nContent-Length: " + length + "\r\n\r\n")
                .getBytes(UTF_8);
        ByteBuffer request = ByteBuffer.allocate(head.length + length).put(head);
        if (stream) {
            request.put((byte) 0).putInt(message.length);
        }
        return request.put(message).array();
    }
}
