package io.weir;

/** The engine has stopped for good, because a listener threw or the spill failed. The cause says which. */
public final class EngineFailedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Wraps what stopped the engine. */
    public EngineFailedException(Throwable cause) {
        super("the engine has failed: " + cause, cause);
    }
}
