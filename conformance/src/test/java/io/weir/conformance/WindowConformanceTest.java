package io.weir.conformance;

import io.weir.conformance.harness.WindowAdapter;

class WindowConformanceTest extends OperatorConformance {
    WindowConformanceTest() {
        super(new WindowAdapter());
    }
}
