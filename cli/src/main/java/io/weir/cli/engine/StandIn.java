package io.weir.cli.engine;

import io.weir.Engine;
import io.weir.Plan;
import io.weir.Row;

/** Takes a command's messages in place of the engine that its flags describe. No row comes back. */
public interface StandIn {
    <R extends Row> Engine start(Plan<R> plan);
}
