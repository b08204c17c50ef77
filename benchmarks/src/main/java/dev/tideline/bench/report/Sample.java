package dev.tideline.bench.report;

/**
 * One measurement. Beside the value: units of work for each CPU-second of the server, the cores that the server and
 * the client used, and the bytes received for each unit. Those that do not apply are 0.
 */
public record Sample(double value, double perCpuSecond, double serverCores, double clientCores, double bytesEach) {
    public static Sample of(double value) {
        return new Sample(value, 0, 0, 0, 0);
    }

    public Sample withValue(double newValue) {
        return new Sample(newValue, perCpuSecond, serverCores, clientCores, bytesEach);
    }

    /** Turns a rate into microseconds for each unit. */
    public Sample asMicroseconds() {
        return withValue(1e6 / value);
    }
}
