package io.weir.ring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.weir.Engine;
import io.weir.Message;
import io.weir.Side;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.Test;

class DirectBufferBytesTest {
    private final DirectBuffer buffer = bufferOf("..IBM.12345678 and more");
    private final DirectBufferBytes view = new DirectBufferBytes();

    @Test
    void carriesKeysAndPayloadsThroughAnEngine() throws InterruptedException {
        List<String> rows = new ArrayList<>();
        try (Engine engine = Fixtures.ringFor(Fixtures.PAIRS, true)
                .start(shard -> row -> rows.add(row.key().toText() + "|"
                        + row.left().payload().toText() + "|"
                        + row.right().payload().toText()))) {
            Message message = new Message().key(view.wrap(buffer, 2, 3));
            engine.source(Side.LEFT, 0).put(message.payload(view.wrap(buffer, 6, 17)));
            engine.source(Side.RIGHT, 0).put(message.payload(view.wrap(buffer, 6, 8)));
        }
        assertEquals(List.of("IBM|12345678 and more|12345678"), rows);
    }

    @Test
    void readsOnlyWithinItsWindow() {
        assertEquals("", view.toText());
        view.wrap(buffer, 6, 9);
        assertEquals('2', view.getByte(1));
        assertEquals(0x2038373635343332L, view.getLong(1));
        assertThrows(IndexOutOfBoundsException.class, () -> view.getByte(9));
        assertThrows(IndexOutOfBoundsException.class, () -> view.getLong(2));
        assertThrows(IndexOutOfBoundsException.class, () -> view.wrap(buffer, 20, 4));
        assertEquals("12345678 ", view.toText());
    }

    /** Agrona's own buffers need a JVM flag, and these tests must show that the ring needs none. */
    private static DirectBuffer bufferOf(String text) {
        ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(UTF_8));
        return (DirectBuffer) Proxy.newProxyInstance(
                DirectBuffer.class.getClassLoader(),
                new Class<?>[] {DirectBuffer.class},
                (proxy, method, args) -> switch (method.getName()) {
                    case "capacity" -> bytes.capacity();
                    case "getByte" -> bytes.get((int) args[0]);
                    case "getLong" -> bytes.order((ByteOrder) args[1]).getLong((int) args[0]);
                    case "getBytes" -> bytes.get((int) args[0], (byte[]) args[1], (int) args[2], (int) args[3]);
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }
}
