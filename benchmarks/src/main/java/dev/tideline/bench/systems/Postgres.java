package dev.tideline.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL with its defaults, so with fsync, driven by pgbench with prepared statements. It holds Message DB and a plain table. */
public final class Postgres implements AutoCloseable {
    private static final Pattern RATE = Pattern.compile("tps = ([0-9.]+)");
    private static final String DATABASE = "message_store";

    /** The statements of one way to keep events. Each writer has a category of its own, as Message DB locks by category. */
    public enum Schema {
        MESSAGE_DB(
                "SELECT write_message(gen_random_uuid()::varchar, 'order' || :client_id || '-' || :run, 'Updated', '%s', NULL, CAST(:version AS bigint) - 1);",
                "SELECT * FROM get_stream_messages('stored-' || :object);",
                "messages (stream_name, position, type, data)"),
        TABLE(
                "INSERT INTO events (stream, version, type, data) VALUES ('order' || :client_id || '-' || :run, :version, 'Updated', '%s');",
                "SELECT * FROM events WHERE stream = 'stored-' || :object ORDER BY version;",
                "events (stream, version, type, data)");

        private final String append;
        private final String read;
        private final String columns;

        Schema(String append, String read, String columns) {
            this.append = append;
            this.read = read;
            this.columns = columns;
        }
    }

    private final Path work;
    private final Path programs;
    private final ServerProcess process;
    private int runs;

    public Postgres(Path work) {
        this.work = work;
        programs = Path.of(ServerProcess.locate("postgres", "POSTGRES", """
Install PostgreSQL, with its other programs beside it:
  micromamba create -p ~/postgres -c conda-forge postgresql && export POSTGRES=~/postgres/bin/postgres""")).resolveSibling("");
        Path installer = Path.of(System.getenv().getOrDefault("MESSAGE_DB", "message-db"), "database", "install.sh");
        if (!Files.exists(installer)) {
            throw new IllegalStateException(
                    "Message DB was not found. Unpack npm's @eventide/message-db, and name its directory in MESSAGE_DB.");
        }
        process = new ServerProcess(work, "postgres", (data, port) -> {
            // It refuses to run as root.
            List<String> user = System.getProperty("user.name").equals("root")
                    ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups")
                    : List.of();
            if (!user.isEmpty()) {
                Files.setOwner(
                        data,
                        data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
            }
            output(command(user, "initdb", "-U", "postgres", "-D", data.toString()));
            return command(
                    user, "postgres", "-D", data.toString(), "-h", "127.0.0.1", "-p", "" + port, "-k", "", "-N", "300");
        });
        process.awaitLogged("ready to accept connections");
        output(connected(new ProcessBuilder("bash", installer.toString())));
        sql(
                "CREATE TABLE events (position bigserial PRIMARY KEY, stream text NOT NULL, version bigint NOT NULL, type text NOT NULL, data jsonb, UNIQUE (stream, version))");
    }

    /** Conditional appends a second. */
    public double appends(Schema schema, int writers, Duration time) {
        return pgbench(
                "\\set version :version + 1\n"
                        + schema.append.formatted("{\"note\": \"" + Events.letters(0, Events.BYTES - 12) + "\"}"),
                writers,
                time);
    }

    /** The objects take turns, as they would over time. */
    public void fill(Schema schema, int objects, int eventsEach) {
        sql(
                "INSERT INTO %s SELECT 'stored-' || n %% %d, n / %d, 'Updated', jsonb_build_object('note', (SELECT string_agg(md5(n || '.' || part), '') FROM generate_series(1, %d) part)) FROM generate_series(0, %d) n"
                        .formatted(schema.columns, objects, objects, Events.BYTES / 32, objects * eventsEach - 1));
        sql("VACUUM ANALYZE");
        sql("CHECKPOINT");
    }

    /** Reads of one object's events a second. */
    public double reads(Schema schema, int objects, int readers, Duration time) {
        return pgbench("\\set object random(0, " + (objects - 1) + ")\n" + schema.read, readers, time);
    }

    @Override
    public void close() {
        process.close();
    }

    private double pgbench(String script, int clients, Duration time) {
        try {
            Path file = Files.writeString(work.resolve("pgbench.sql"), script);
            String output = output(connected(command(
                    List.of(),
                    "pgbench",
                    "-n",
                    "-M",
                    "prepared",
                    "-c",
                    "" + clients,
                    "-T",
                    "" + Math.max(1, time.toSeconds()),
                    "-D",
                    "version=-1",
                    "-D",
                    "run=" + runs++,
                    "-f",
                    file.toString(),
                    DATABASE)));
            Matcher rate = RATE.matcher(output);
            if (!rate.find()) {
                throw new IllegalStateException("pgbench gave no rate: " + output);
            }
            return Double.parseDouble(rate.group(1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void sql(String statement) {
        output(connected(command(List.of(), "psql", "-v", "ON_ERROR_STOP=1", "-c", statement, DATABASE)));
    }

    private ProcessBuilder command(List<String> prefix, String program, String... arguments) {
        List<String> words = new ArrayList<>(prefix);
        words.add(programs.resolve(program).toString());
        words.addAll(List.of(arguments));
        return new ProcessBuilder(words);
    }

    private ProcessBuilder connected(ProcessBuilder client) {
        client.environment()
                .putAll(Map.of(
                        "PGHOST",
                        "127.0.0.1",
                        "PGPORT",
                        "" + process.address().getPort(),
                        "PGUSER",
                        "postgres",
                        "PGOPTIONS",
                        "-c search_path=message_store,public",
                        "PATH",
                        programs + ":" + System.getenv("PATH")));
        return client;
    }

    private static String output(ProcessBuilder command) {
        try {
            Process run = command.redirectErrorStream(true).start();
            String output = new String(run.getInputStream().readAllBytes(), UTF_8);
            if (run.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(String.join(" ", command.command()) + " failed: " + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
