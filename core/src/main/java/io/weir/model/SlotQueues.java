package io.weir.model;

/** A few queues of slots, each a ring through a sentinel that lies past the last slot. */
final class SlotQueues {
    private final int slots;
    private final int[] older;
    private final int[] newer;
    private final byte[] queues;
    private final int[] sizes;

    SlotQueues(int slots, int count) {
        this.slots = slots;
        older = new int[slots + count];
        newer = new int[slots + count];
        queues = new byte[slots];
        sizes = new int[count];
        clear();
    }

    void clear() {
        for (int queue = 0; queue < sizes.length; queue++) {
            sizes[queue] = 0;
            older[slots + queue] = slots + queue;
            newer[slots + queue] = slots + queue;
        }
    }

    int size(int queue) {
        return sizes[queue];
    }

    int queueOf(int slot) {
        return queues[slot];
    }

    int oldest(int queue) {
        return newer[slots + queue];
    }

    void add(int slot, int queue) {
        int sentinel = slots + queue;
        older[slot] = older[sentinel];
        newer[slot] = sentinel;
        newer[older[sentinel]] = slot;
        older[sentinel] = slot;
        queues[slot] = (byte) queue;
        sizes[queue]++;
    }

    void remove(int slot) {
        newer[older[slot]] = newer[slot];
        older[newer[slot]] = older[slot];
        sizes[queues[slot]]--;
    }

    void move(int slot, int queue) {
        remove(slot);
        add(slot, queue);
    }
}
