package io.weir.conformance;

import io.weir.conformance.harness.ReorderAdapter;

class ReorderConformanceTest extends OperatorConformance {
    ReorderConformanceTest() {
        super(new ReorderAdapter());
    }
}
