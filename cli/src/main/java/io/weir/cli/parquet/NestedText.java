package io.weir.cli.parquet;

import io.weir.cli.cell.CellFormat;
import io.weir.cli.text.ByteBuilder;
import io.weir.cli.text.Slice;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;

/** Gathers the values that one field has within its parent, as JSON. */
final class NestedText {
    private final Field field;
    private final boolean isKey;
    private final List<NestedText> children = new ArrayList<>();
    private final Slice name;
    private final Slice view = new Slice();
    private final ByteBuilder json = new ByteBuilder();

    NestedText(Field field, boolean isKey) {
        this.field = field;
        this.isKey = isKey;
        name = Slice.of(field.name());
        for (Field child : field.children) {
            children.add(new NestedText(child, field.shape == Field.Shape.ENTRY && children.isEmpty()));
        }
    }

    /** {@return what the library is to hand the values to} Ask once. */
    Converter newConverter() {
        if (field.shape == Field.Shape.LEAF) {
            return new ScalarText(field, new ByteBuilder()) {
                @Override
                void starting() {
                    text.clear();
                }

                @Override
                void taken() {
                    if (unquoted && !isKey) {
                        nextValue().add(text.view(view));
                    } else {
                        CellFormat.addJson(text.view(view), nextValue());
                    }
                }
            };
        }
        return groupOf(children.stream().map(NestedText::newConverter).toList(), this::endGroup);
    }

    static GroupConverter groupOf(List<Converter> members, Runnable atEnd) {
        return new GroupConverter() {
            @Override
            public Converter getConverter(int index) {
                return members.get(index);
            }

            @Override
            public void start() {}

            @Override
            public void end() {
                atEnd.run();
            }
        };
    }

    boolean isNull() {
        return json.length() == 0 && !field.isRepeated();
    }

    /** Adds what has been gathered, and starts again. */
    void moveTo(ByteBuilder target) {
        String brackets = field.shape == Field.Shape.ENTRY ? "{}" : "[]";
        if (field.isRepeated()) {
            target.add(brackets.charAt(0)).add(json.view(view)).add(brackets.charAt(1));
        } else {
            target.add(json.view(view)).addAscii(isNull() ? "null" : "");
        }
        json.clear();
    }

    private ByteBuilder nextValue() {
        return json.length() == 0 ? json : json.add(',');
    }

    private void endGroup() {
        nextValue();
        if (field.shape == Field.Shape.STRUCT) {
            for (int i = 0; i < children.size(); i++) {
                CellFormat.addJson(children.get(i).name, json.add(i == 0 ? '{' : ','));
                children.get(i).moveTo(json.add(':'));
            }
            json.add('}');
            return;
        }
        children.get(0).moveTo(json);
        if (field.shape == Field.Shape.ENTRY) {
            children.get(1).moveTo(json.add(':'));
        }
    }
}
