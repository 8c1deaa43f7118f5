package io.weir.bench.lab;

import com.fasterxml.jackson.annotation.JsonTypeInfo;

/**
 * A measurement that needs a fresh JVM but not JMH. The probe and its result are records, which travel as JSON.
 *
 * @param <R> the result's type
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
public interface Probe<R> {
    R run() throws Exception;
}
