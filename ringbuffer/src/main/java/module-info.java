import org.jspecify.annotations.NullMarked;

/** Runs a plan on threads of its own, behind a Disruptor ring. */
@NullMarked
@SuppressWarnings("requires-transitive-automatic") // Agrona declares only a module name.
module io.weir.ring {
    requires transitive io.weir;
    requires transitive org.agrona;
    requires com.lmax.disruptor;

    exports io.weir.ring;
}
