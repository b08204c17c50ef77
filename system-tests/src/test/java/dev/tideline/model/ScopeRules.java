package dev.tideline.model;

import static dev.tideline.model.Turn.found;
import static dev.tideline.model.Turn.require;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.tideline.domain.failure.Code;
import dev.tideline.model.World.Area;
import dev.tideline.model.World.Person;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PutRecordRequest;
import dev.tideline.v1.Record;
import dev.tideline.v1.RevokeRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The model's workspaces, brands, grants, published events and records. */
record ScopeRules(Turn turn, World world) {
    void put(String id, String name, String workspaceId) {
        turn.permit(turn.isAdmin());
        Area before = world.areas.get(id);
        Area after = new Area(workspaceId, name, false);
        require(
                before == null || (!before.deleted() && before.workspaceId().equals(workspaceId)),
                Code.FAILED_PRECONDITION);
        if (!workspaceId.isEmpty()) {
            live(workspaceId);
        }
        if (!after.equals(world.areas.put(id, after))) {
            turn.tellScope(kindOf(after) + (before == null ? ".created" : ".updated"), id, id);
        }
    }

    void delete(String id) {
        turn.permit(turn.isAdmin());
        live(id);
        Map.copyOf(world.areas).forEach((scope, area) -> {
            if (!area.deleted() && (scope.equals(id) || area.workspaceId().equals(id))) {
                world.areas.put(scope, new Area(area.workspaceId(), "", true));
                world.records.values().removeIf(record -> World.scopeOf(record).equals(scope));
                world.eraseHistory(event -> event.getBrandId().equals(scope)
                        || event.getWorkspaceId().equals(scope));
                turn.tellScope(kindOf(area) + ".deleted", scope, scope);
            }
        });
    }

    void grant(GrantRequest request) {
        Person person = grantee(request.getMemberId());
        String scope = request.getWorkspaceId() + request.getBrandId();
        live(scope);
        if (!Objects.equals(person.grants.put(scope, request.getWrite()), request.getWrite())) {
            turn.tellScope("access.granted", scope, person.id());
        }
    }

    void revoke(RevokeRequest request) {
        Person person = grantee(request.getMemberId());
        String scope = request.getWorkspaceId() + request.getBrandId();
        if (person.grants.remove(scope) == null) {
            live(scope);
        } else {
            turn.tellScope("access.revoked", scope, person.id());
        }
    }

    void publish(List<NewEvent> events) {
        events.forEach(event -> writable(event.getWorkspaceId() + event.getBrandId(), event.getMemberId()));
        for (NewEvent event : events) {
            turn.tellScope(event.getType(), "", event.getWorkspaceId() + event.getBrandId() + event.getMemberId());
        }
        assertThat(turn.response.getFirstSeq()).isEqualTo(turn.headBefore + 1);
    }

    void checkWritable(PutRecordRequest request) {
        if (world.records.containsKey(request.getId())) {
            writableRecord(request.getId());
        } else {
            writable(request.getWorkspaceId() + request.getBrandId(), request.getMemberId());
        }
    }

    void checkFits(PutRecordRequest request) {
        Record before = world.records.get(request.getId());
        String scope = request.getWorkspaceId() + request.getBrandId() + request.getMemberId();
        require(
                !request.hasExpectedVersion()
                        || request.getExpectedVersion() == (before == null ? 0 : before.getVersion()),
                Code.ABORTED);
        require(before == null || scope.isEmpty() || scope.equals(World.scopeOf(before)), Code.FAILED_PRECONDITION);
    }

    /** Each patch sets the same one field, so merging is replacing. */
    void putRecord(PutRecordRequest request, Record answered) {
        checkWritable(request);
        checkFits(request);
        String id = request.getId();
        Record before = world.records.get(id);
        Record.Builder after = before != null
                ? before.toBuilder()
                : Record.newBuilder()
                        .setEntity(request.getEntity())
                        .setId(id)
                        .setWorkspaceId(request.getWorkspaceId())
                        .setBrandId(request.getBrandId())
                        .setMemberId(request.getMemberId());
        if (!after.getFields().equals(request.getFields())) {
            long seq =
                    turn.tellScope(before == null ? "note.created" : "note.updated", id, World.scopeOf(after.build()));
            long earlier = world.versions.getOrDefault(id, 0L);
            // How far above its earlier versions a record starts again is Tideline's to choose.
            long version = before == null && earlier > 0 ? Math.max(earlier + 1, answered.getVersion()) : earlier + 1;
            world.versions.put(id, version);
            after.setFields(request.getFields()).setVersion(version).setSeq(seq);
            world.records.put(id, after.build());
        }
        assertThat(answered).isEqualTo(after.build());
    }

    void deleteRecord(String id) {
        remove(writableRecord(id));
    }

    void remove(Record record) {
        world.records.remove(record.getId());
        turn.tellScope("note.deleted", record.getId(), World.scopeOf(record));
    }

    private Person grantee(String id) {
        turn.permit(turn.isAdmin());
        return found(world.members.get(id));
    }

    @CanIgnoreReturnValue
    Record writableRecord(String id) {
        Record record = found(world.records.get(id));
        require(world.seesScope(turn.caller, World.scopeOf(record)), Code.NOT_FOUND);
        turn.permit(world.hasGrant(turn.caller, World.scopeOf(record), true));
        return record;
    }

    void writable(String areaId, String memberId) {
        if (!areaId.isEmpty()) {
            live(areaId);
        }
        require(memberId.isEmpty() || world.members.containsKey(memberId), Code.NOT_FOUND);
        turn.permit(world.hasGrant(turn.caller, areaId + memberId, true));
    }

    /** A grant on a brand makes its workspace known. */
    private void live(String id) {
        require(!found(world.areas.get(id)).deleted(), Code.NOT_FOUND);
        require(
                turn.isAdmin()
                        || world.seesScope(turn.caller, id)
                        || turn.me().grants.keySet().stream()
                                .anyMatch(granted ->
                                        world.areas.get(granted).workspaceId().equals(id)),
                Code.NOT_FOUND);
    }

    private static String kindOf(Area area) {
        return area.workspaceId().isEmpty() ? "workspace" : "brand";
    }
}
