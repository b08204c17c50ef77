package dev.tideline.example;

import dev.tideline.client.EventHistory;
import dev.tideline.client.Projection;
import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.GetRecordsRequest;
import dev.tideline.v1.Match;
import dev.tideline.v1.NewEvent;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import tools.jackson.databind.json.JsonMapper;

/** A small school on an event store. Its arguments are the server's URL and a staff token. */
public final class Workshops {
    private static final int MOST_AT_ONCE = 2;

    private final TidelineClient client;
    private final EventHistory history;

    public Workshops(TidelineClient client) {
        this.client = client;
        history = new EventHistory(client);
    }

    /** One aggregate: a workshop is opened once. */
    public void open(String workshop, int seats) {
        history.decide(List.of(about(workshop, "workshop.*")), () -> false, (opened, event) -> true, opened -> {
            require(!opened, workshop + " is open already");
            return List.of(event("workshop.opened", workshop)
                    .setPayload("{\"seats\":" + seats + "}")
                    .build());
        });
    }

    /** A unique name needs no read: the condition says that no event has ever claimed it. */
    public void register(String pupil, String nickname) {
        String name = "nickname:" + nickname.toLowerCase(Locale.ROOT);
        AppendRequest.Builder append = AppendRequest.newBuilder().addEvents(event("pupil.registered", pupil, name));
        append.addConditionsBuilder().addMatches(about(name, "pupil.registered"));
        client.operate(append.build());
    }

    private record Booking(int freeSeats, Set<String> pupilsWorkshops) {}

    /** A rule across two aggregates: the workshop has a seat, and the pupil has time. */
    public void book(String workshop, String pupil) {
        history.decide(
                List.of(about(workshop, "workshop.opened", "seat.booked"), about(pupil, "seat.booked")),
                () -> new Booking(0, new HashSet<>()),
                (booking, event) -> {
                    if (event.getType().equals("workshop.opened")) {
                        return new Booking(number(event.getPayload(), "seats"), booking.pupilsWorkshops());
                    }
                    if (event.getObjectIds(1).equals(pupil)) {
                        booking.pupilsWorkshops().add(event.getObjectIds(0));
                    }
                    return new Booking(
                            booking.freeSeats() - (event.getObjectIds(0).equals(workshop) ? 1 : 0),
                            booking.pupilsWorkshops());
                },
                booking -> {
                    if (booking.pupilsWorkshops().contains(workshop)) {
                        return List.of();
                    }
                    require(booking.freeSeats() > 0, workshop + " has no free seat");
                    require(booking.pupilsWorkshops().size() < MOST_AT_ONCE, pupil + " has no time");
                    return List.of(event("seat.booked", workshop, pupil).build());
                });
    }

    /** A read model: a record for each workshop, with its count of bookings. */
    public Projection attendance() {
        Match bookings = Match.newBuilder().addTypes("seat.booked").build();
        return new Projection(client, "attendance", List.of(bookings), (event, records) -> {
            String workshop = event.getObjectIds(0);
            int booked = records.get("attendance", workshop)
                    .map(fields -> number(fields, "booked"))
                    .orElse(0);
            records.put("attendance", workshop, "{\"booked\":" + (booked + 1) + "}");
        });
    }

    public static void main(String[] args) {
        TidelineClient client = new TidelineClient(URI.create(args[0]), () -> args[1]);
        Workshops school = new Workshops(client);
        String run = UUID.randomUUID().toString().substring(0, 8);
        String pottery = "workshop:pottery-" + run;
        school.open(pottery, 2);
        for (int number = 1; number <= 3; number++) {
            String pupil = "pupil:" + number + "-" + run;
            school.register(pupil, "nick-" + number + "-" + run);
            try {
                school.book(pottery, pupil);
            } catch (IllegalStateException refusal) {
                System.out.println("Refused: " + refusal.getMessage());
            }
        }
        school.attendance().catchUp();
        GetRecordsRequest wanted = GetRecordsRequest.newBuilder()
                .setEntity("attendance")
                .addIds(pottery)
                .build();
        System.out.println(client.read(Query.GET_RECORDS, wanted).getRecords(0).getFields());
    }

    private static Match about(String objectId, String... types) {
        return Match.newBuilder()
                .addObjectIds(objectId)
                .addAllTypes(List.of(types))
                .build();
    }

    private static NewEvent.Builder event(String type, String... objectIds) {
        return NewEvent.newBuilder().setType(type).addAllObjectIds(List.of(objectIds));
    }

    private static int number(String json, String name) {
        return JsonMapper.shared().readTree(json).get(name).asInt();
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }
}
