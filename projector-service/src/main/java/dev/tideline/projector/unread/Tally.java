package dev.tideline.projector.unread;

import dev.tideline.projector.rows.TallyNode;
import dev.tideline.projector.rows.TallyRow;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A set of seqs that can say how many come after any seq, in time that does not depend on its size. The newest sit in
 * one small row; the rest are counted in a radix tree with one level for each byte of the seq.
 */
record Tally(TenantState channel, String name) {
    private static final Table<TallyRow> HEADS = Table.cached('y', TallyRow.getDefaultInstance());
    private static final Table<TallyNode> NODES = Table.cached('Y', TallyNode.getDefaultInstance());
    private static final int MAX_RECENT = 64;
    private static final int LEVELS = 6;

    /** Seqs that lie far apart each touch other nodes, and one message can make a thousand tallies spill. */
    private static final int MAX_LEAVES_A_SPILL = 4;

    int countAfter(long seq) {
        TallyRow head = head().orEmpty();
        int count = 0;
        for (int index = 0; index < head.getRecentSeqsCount(); index++) {
            count += head.getRecentSeqs(index) > seq ? 1 : 0;
        }
        // Above the level where the two seqs part, nothing in the tree is later.
        for (int level = 0;
                level < LEVELS && seq >>> (Byte.SIZE * level) < head.getTreeThroughSeq() >>> (Byte.SIZE * level);
                level++) {
            TallyNode node = node(level, seq).orEmpty();
            for (int digit = digit(level, seq) + 1; digit < node.getCountsCount(); digit++) {
                count += node.getCounts(digit);
            }
        }
        return count;
    }

    void add(Edit edit, long seq) {
        Slot<TallyRow> slot = head();
        TallyRow.Builder head = slot.orEmpty().toBuilder().addRecentSeqs(seq);
        if (head.getRecentSeqsCount() > MAX_RECENT) {
            Set<Long> leaves = new HashSet<>();
            List<Long> spilt = new ArrayList<>();
            List<Long> kept = new ArrayList<>();
            for (long recent : head.getRecentSeqsList()) {
                if (leaves.size() < MAX_LEAVES_A_SPILL) {
                    leaves.add(recent >>> Byte.SIZE);
                }
                (leaves.contains(recent >>> Byte.SIZE) ? spilt : kept).add(recent);
            }
            addToTree(edit, spilt, 1);
            head.setTreeThroughSeq(Math.max(head.getTreeThroughSeq(), Collections.max(spilt)))
                    .clearRecentSeqs()
                    .addAllRecentSeqs(kept);
        }
        edit.put(slot, head.build());
    }

    /** The seq must be in the set. */
    void remove(Edit edit, long seq) {
        TallyRow head = head().orEmpty();
        List<Long> recent = new ArrayList<>(head.getRecentSeqsList());
        if (recent.remove(Long.valueOf(seq))) {
            edit.put(
                    head(),
                    head.toBuilder().clearRecentSeqs().addAllRecentSeqs(recent).build());
        } else {
            addToTree(edit, List.of(seq), -1);
        }
    }

    private void addToTree(Edit edit, List<Long> seqs, int delta) {
        for (int level = 0; level < LEVELS; level++) {
            Map<Long, TallyNode.Builder> nodes = new HashMap<>();
            int below = Byte.SIZE * (level + 1);
            for (long seq : seqs) {
                int atLevel = level;
                TallyNode.Builder node =
                        nodes.computeIfAbsent(seq >>> below, prefix -> node(atLevel, seq).orEmpty().toBuilder());
                int digit = digit(level, seq);
                while (node.getCountsCount() <= digit) {
                    node.addCounts(0);
                }
                node.setCounts(digit, node.getCounts(digit) + delta);
            }
            for (Map.Entry<Long, TallyNode.Builder> node : nodes.entrySet()) {
                edit.put(node(level, node.getKey() << below), node.getValue().build());
            }
        }
    }

    private Slot<TallyRow> head() {
        return channel.in(HEADS).at(name);
    }

    private Slot<TallyNode> node(int level, long seq) {
        return channel.in(NODES).at(name).at((seq >>> (Byte.SIZE * (level + 1))) * LEVELS + level);
    }

    private static int digit(int level, long seq) {
        return (int) (seq >>> (Byte.SIZE * level)) & 0xFF;
    }
}
