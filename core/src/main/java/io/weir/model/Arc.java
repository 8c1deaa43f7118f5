package io.weir.model;

import java.util.function.IntConsumer;

/**
 * Adaptive replacement. Keys used once and keys used again wait in two queues, and each leaves a ghost with no value
 * when it is evicted. A miss on a ghost shows which queue was too short, and moves the target size of the first.
 */
final class Arc implements Eviction {
    private static final int ONCE = 0;
    private static final int AGAIN = 1;
    private static final int ONCE_GHOSTS = 2;
    private static final int AGAIN_GHOSTS = 3;

    private final SlotIndex index;
    private final SlotQueues queues;
    private final int capacity;
    private int target;

    /** The index must have twice the capacity. */
    Arc(SlotIndex index, int capacity) {
        this.index = index;
        this.capacity = capacity;
        queues = new SlotQueues(2 * capacity, 4);
    }

    @Override
    public void touch(int slot) {
        queues.move(slot, AGAIN);
    }

    @Override
    public int admit(long key, int ghost, IntConsumer evicted) {
        if (ghost != SlotIndex.NONE) {
            boolean wasUsedAgain = queues.queueOf(ghost) == AGAIN_GHOSTS;
            int others = queues.size(wasUsedAgain ? ONCE_GHOSTS : AGAIN_GHOSTS);
            int step = Math.max(1, others / queues.size(queues.queueOf(ghost)));
            target = wasUsedAgain ? Math.max(0, target - step) : Math.min(capacity, target + step);
            evicted.accept(demote(wasUsedAgain));
            touch(ghost);
            return ghost;
        }
        if (queues.size(ONCE) == capacity) {
            evicted.accept(forgetOldest(ONCE));
        } else if (queues.size(ONCE) + queues.size(AGAIN) == capacity) {
            if (queues.size(ONCE) + queues.size(ONCE_GHOSTS) == capacity) {
                forgetOldest(ONCE_GHOSTS);
            } else if (index.isFull()) {
                forgetOldest(AGAIN_GHOSTS);
            }
            evicted.accept(demote(false));
        }
        int slot = index.add(key);
        queues.add(slot, ONCE);
        return slot;
    }

    @Override
    public void clear() {
        queues.clear();
        target = 0;
    }

    private int demote(boolean favourAgain) {
        int once = queues.size(ONCE);
        boolean fromOnce = once > 0 && (once > target || (favourAgain && once == target));
        int slot = queues.oldest(fromOnce ? ONCE : AGAIN);
        queues.move(slot, fromOnce ? ONCE_GHOSTS : AGAIN_GHOSTS);
        return slot;
    }

    private int forgetOldest(int queue) {
        int slot = queues.oldest(queue);
        queues.remove(slot);
        index.remove(slot);
        return slot;
    }
}
