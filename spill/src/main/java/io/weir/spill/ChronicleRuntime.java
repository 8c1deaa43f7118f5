package io.weir.spill;

import java.util.Optional;

/** What Chronicle Map needs of the JVM. Left to itself, it reports each lack in turn from deep in a class initializer. */
final class ChronicleRuntime {
    private static final String MAP_CLASS = "net.openhft.chronicle.map.ChronicleMap";
    private static final String FLAGS = "--add-opens=java.base/java.lang=ALL-UNNAMED"
            + " --add-opens=java.base/java.lang.reflect=ALL-UNNAMED"
            + " --add-exports=java.base/sun.nio.ch=ALL-UNNAMED"
            + " --add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED";

    private ChronicleRuntime() {}

    static Optional<String> unavailableReason() {
        Optional<Module> compiler = ModuleLayer.boot().findModule("jdk.compiler");
        if (compiler.isEmpty()) {
            return Optional.of("Chronicle Map needs a JDK, and this runtime has no module jdk.compiler");
        }
        Module chronicle;
        try {
            chronicle = Class.forName(MAP_CLASS, false, ChronicleRuntime.class.getClassLoader())
                    .getModule();
        } catch (ClassNotFoundException | LinkageError e) {
            return Optional.of("Chronicle Map is not on the class path: " + e);
        }
        if (chronicle.isNamed()) {
            return Optional.of("Chronicle Map must be on the class path, not the module path");
        }
        Module base = Object.class.getModule();
        boolean flagsGiven = base.isOpen("java.lang", chronicle)
                && base.isOpen("java.lang.reflect", chronicle)
                && base.isExported("sun.nio.ch", chronicle)
                && compiler.get().isExported("com.sun.tools.javac.file", chronicle);
        return flagsGiven ? Optional.empty() : Optional.of("Chronicle Map needs these JVM flags: " + FLAGS);
    }
}
