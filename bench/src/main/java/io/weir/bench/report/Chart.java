package io.weir.bench.report;

/** A picture for the results page. */
public interface Chart {
    String title();

    String svg();
}
