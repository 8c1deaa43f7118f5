package io.weir.cli.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The dotted paths that a command wants, as a tree of field names that fills in as rows show their spellings. */
final class JsonPaths {
    // Some files use ids as field names, so the tree must not remember them all.
    private static final int MAX_REMEMBERED = 4096;

    private final List<String> wanted = new ArrayList<>();
    private Field root = new Field("");
    private int remembered;

    /** One place in a row. */
    final class Field {
        private final String path;
        private final Map<String, Field> children = new HashMap<>();
        private final List<Integer> columns = new ArrayList<>();
        private boolean leadsToColumn;

        private Field(String path) {
            this.path = path;
        }

        Field child(String name) {
            Field child = children.get(name);
            if (child == null) {
                child = new Field(path.isEmpty() ? name : path + "." + name);
                String loose = Names.loose(child.path);
                for (int i = 0; i < wanted.size(); i++) {
                    String looseWanted = Names.loose(wanted.get(i));
                    child.leadsToColumn |= looseWanted.startsWith(loose + ".");
                    if (looseWanted.equals(loose)) {
                        child.columns.add(i);
                    }
                }
                if (remembered < MAX_REMEMBERED && name.length() < 256) {
                    remembered++;
                    children.put(name, child);
                }
            }
            return child;
        }

        /** {@return the wanted columns whose name this field has, exactly or loosely} */
        List<Integer> columns() {
            return columns;
        }

        boolean isExactly(int column) {
            return wanted.get(column).equals(path);
        }

        boolean leadsToColumn() {
            return leadsToColumn;
        }
    }

    int add(String path) {
        if (!wanted.contains(path)) {
            wanted.add(path);
            root = new Field("");
        }
        return wanted.indexOf(path);
    }

    String name(int column) {
        return wanted.get(column);
    }

    Field root() {
        return root;
    }
}
