package io.weir.flink;

import io.weir.Message;
import java.io.Serializable;

/**
 * Serializes an element of a stream as the message that the engine takes. Each subtask has its own copy, and calls it
 * on Flink's thread.
 *
 * @param <T> the element's type
 */
@FunctionalInterface
public interface Encoder<T> extends Serializable {
    /**
     * Sets the time and the id, and whatever else the element has: payload, values, dependencies, or the op of a
     * retraction or a keyed advance. The key comes from the stream.
     *
     * @param message cleared before each call. A payload's array or buffer may be reused by the next call
     * @throws Exception to fail the task
     */
    void encode(T element, Message message) throws Exception;
}
