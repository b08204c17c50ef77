package dev.tideline.bench.systems;

/** A system that gets a fresh server for each log, since fsync is a setting of the whole server. */
abstract class Peer implements Broker {
    abstract EventLog start(boolean fsync);

    @Override
    public final EventLog channel(int subscribers) {
        return start(false);
    }

    @Override
    public final EventLog fsyncedLog() {
        return start(true);
    }

    @Override
    public final EventLog log() {
        return start(false);
    }

    /** The only log of its server. */
    abstract static class Log implements EventLog {
        final ServerProcess process;

        Log(ServerProcess process) {
            this.process = process;
        }

        @Override
        public final long startSeq() {
            return 0;
        }

        @Override
        public final Processes server() {
            return process.processes(false);
        }

        @Override
        public final void close() {
            process.kill();
        }
    }
}
