package io.weir.internal.pipeline;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.tuple.ColumnType;
import io.weir.tuple.Schema;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RowViewTest {
    @Test
    void partsReadAsTheRowThatWasWrittenWhole() {
        Random random = new Random(1);
        for (int round = 0; round < 100; round++) {
            RowLayout[] layouts = new RowLayout[1 + random.nextInt(3)];
            Schema all = Schema.empty();
            for (int part = 0; part < layouts.length; part++) {
                Schema own = Schema.empty();
                for (int left = random.nextInt(5); left > 0; left--) {
                    ColumnType type = List.of(ColumnType.values()).get(random.nextInt(ColumnType.values().length));
                    String name = "c" + all.names().size();
                    own = own.with(type, name);
                    all = all.with(type, name);
                }
                layouts[part] = new RowLayout(own);
            }
            RowLayout layout = new RowLayout(all);
            RowView view = new RowView(layout, layouts);
            // The second row shows that no copy of the first is left.
            for (int row = 0; row < 2; row++) {
                RowBuffer whole = new RowBuffer(layout);
                int index = 0;
                for (int part = 0; part < layouts.length; part++) {
                    RowBuffer own = new RowBuffer(layouts[part]);
                    for (int position = 0; position < own.valueCount(); position++) {
                        setAtRandom(own, position, random);
                        whole.set(index++, own, position);
                    }
                    view.show(part, own.bytes());
                }
                assertEquals(whole.toString(), view.toString());
                assertArrayEquals(whole.bytes().toByteArray(), view.bytes().toByteArray());
                assertEquals(whole.toString(), view.copy().toString());
            }
        }
    }

    @Test
    void textOfAnyLengthKeepsACharacterAtAnyPlaceAndItsNeighbour() {
        RowBuffer row = new RowBuffer(new RowLayout(Schema.empty().withText("text", "next")));
        row.setText(1, "next");
        for (int length = 1; length < 26; length++) {
            for (int at = 0; at < length; at++) {
                for (String odd : new String[] {"z", "\u00e9", "\u0100"}) {
                    String text = "a".repeat(at) + odd + "b".repeat(length - at - 1);
                    row.setText(0, text);
                    assertEquals(text, row.text(0).toText());
                    assertEquals("next", row.text(1).toText());
                }
            }
        }
    }

    private static void setAtRandom(RowBuffer row, int index, Random random) {
        if (random.nextInt(4) == 0) {
            return;
        }
        switch (row.schema().types().get(index)) {
            case LONG -> row.setLong(index, random.nextLong());
            case DOUBLE -> row.setDouble(index, random.nextDouble());
            case DECIMAL -> row.setDecimal(index, random.nextInt(), random.nextLong(), random.nextInt(9));
            case TEXT, BYTES -> row.setText(index, Long.toString(random.nextLong() >> random.nextInt(64)));
        }
    }
}
