package io.weir.monitor;

import static io.weir.Side.LEFT;
import static io.weir.Side.RIGHT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Engine;
import io.weir.JoinRow;
import io.weir.local.LocalEngine;
import io.weir.monitor.internal.watch.Handover;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PanelTest {
    private static final String MARKUP = "<img src=x onerror=\"document.title='ran'\"></td><script>alert(1)</script>";

    @Test
    void browserShowsAStallAndAKeyWithMarkupAsText(@TempDir Path profile) throws Exception {
        Browser browser = Browser.orSkip(profile);
        try (var rig = new Rig<>(Rig.JOIN, "refused<=1%", "lag<=1s").local();
                Panel panel = rig.monitor.panel(0)) {
            for (int time = 0; time < 6000; time += 100) {
                if (time < 3000) {
                    rig.pair(time);
                } else {
                    rig.send(LEFT, MARKUP, time);
                }
                rig.monitor.check();
            }
            String page = browser.bodyOf(panel.uri());

            assertTrue(page.contains("The watermark has stopped: right-0 holds it back, 3 s behind"), page);
            assertTrue(page.contains("<td>refused&lt;=1%</td><td>0%</td><td>0%</td><td class=\"good\">holding"), page);
            assertTrue(page.contains("<td>lag&lt;=1s</td><td>3s</td><td>3s</td><td class=\"bad\">in breach"), page);
            assertTrue(page.contains("<td>" + MARKUP.replace("<", "&lt;").replace(">", "&gt;") + "</td><td>30"), page);
            assertFalse(page.contains("<img") || page.contains("NaN") || page.contains("undefined"), page);
            assertEquals(5, page.split("<svg", -1).length - 1);
        }
    }

    @Test
    void browserSaysWhenMostEventsAreRefused(@TempDir Path profile) throws Exception {
        Browser browser = Browser.orSkip(profile);
        try (var rig = new Rig<>(Rig.JOIN).local();
                Panel panel = rig.monitor.panel(0)) {
            rig.pair(1_000_000);
            for (int time = 0; time < 20; time++) {
                rig.pair(time);
                rig.monitor.check();
            }
            String page = browser.bodyOf(panel.uri());
            assertTrue(page.contains("being refused; the commonest verdict of the run is late."), page);
        }
    }

    @Test
    void browserNamesADeadSourceAndTimesTheBreaches(@TempDir Path profile) throws Exception {
        Browser browser = Browser.orSkip(profile);
        var rig = new Rig<>(Rig.JOIN, "lag<=1s", "skipped<=1%");
        AtomicLong skipped = new AtomicLong();
        rig.builder
                .name("<b>costs")
                .sourceNames(List.of("trades.csv", "<i>quotes"))
                .skipped(skipped::get);
        try (var unused = rig.local();
                Panel panel = rig.monitor.panel(0)) {
            for (int second = 1; second <= 10; second++) {
                rig.clockNs.set(second * 1_000_000_000L);
                rig.send(LEFT, "k", 1000L * second);
                if (second <= 2) {
                    rig.send(RIGHT, "k", 1000L * second);
                }
                skipped.addAndGet(second == 2 ? 4 : 0);
                rig.monitor.check();
            }
            String page = browser.bodyOf(panel.uri());

            Instant started =
                    Instant.parse((String) rig.manifest().at("started")).truncatedTo(ChronoUnit.MILLIS);
            IntFunction<String> clock = ms -> DateTimeFormatter.ofPattern("HH:mm:ss")
                    .format(started.plusMillis(ms).atOffset(ZoneOffset.UTC));
            for (String part : List.of(
                    ">&lt;b&gt;costs</h1>",
                    "between -10 ms to 10 ms",
                    "lateness 100 ms",
                    "&lt;i&gt;quotes holds it back, 8 s behind the leading source. It has been silent for 8 s.",
                    "<td class=\"warn\">silent for 8 s</td>",
                    "<td>trades.csv</td><td>active</td>",
                    "<dt>Skipped</dt><dd>4 <small>25% of input",
                    ">limit 100 ms</text>",
                    ">" + clock.apply(10_001) + "</text>",
                    clock.apply(3001) + "</td></tr>",
                    clock.apply(4001) + "</td><td class=\"bad\">not yet")) {
                assertTrue(page.contains(part), () -> part + " is not in " + page);
            }
        }
    }

    @Test
    void healthFailsForAsLongAsABreachLasts() throws Exception {
        try (var rig = new Rig<>(Rig.JOIN, "lag<=1s").local();
                Panel panel = rig.monitor.panel(0)) {
            assertTrue(request(panel, "GET /healthz", "localhost").startsWith("HTTP/1.1 200"));
            rig.pair(0);
            rig.send(LEFT, "k", 5000);
            rig.monitor.check();
            String reply = request(panel, "GET /healthz", "localhost");
            assertTrue(reply.startsWith("HTTP/1.1 503") && reply.endsWith("in breach: lag<=1s\n"), reply);
            assertNull(rig.manifest().at("breaches/0/ended"));

            rig.send(RIGHT, "k", 5000);
            rig.monitor.check();
            assertTrue(request(panel, "GET /healthz", "localhost").startsWith("HTTP/1.1 200"));
            assertEquals(0.004, rig.manifest().number("breaches/0/ended"));
        }
    }

    @Test
    void stalledClientsDoNotKeepTheMetricsBack() throws Exception {
        List<Socket> stalled = new ArrayList<>();
        try (var rig = new Rig<>(Rig.JOIN).local();
                Panel panel = rig.monitor.panel(0)) {
            for (int i = 0; i < 80; i++) {
                stalled.add(new Socket(panel.uri().getHost(), panel.uri().getPort()));
                stalled.get(i).getOutputStream().write("GET /met".getBytes(UTF_8));
                if (i % 20 == 19) {
                    assertTrue(request(panel, "GET /healthz", "localhost").startsWith("HTTP/1.1 200"));
                }
            }
            String metrics = request(panel, "GET /metrics", "localhost");

            for (String name : List.of(
                    "weir_rows_total 0",
                    "jvm_memory_used_bytes{area=\"heap\"} ",
                    "jvm_gc_collection_seconds_sum{",
                    "process_cpu_seconds_total ")) {
                assertTrue(metrics.contains("\n" + name), name);
            }
            stalled.get(0).setSoTimeout(60_000);
            assertEquals(-1, stalled.get(0).getInputStream().read(), "the oldest gave up its thread");
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }

    @Test
    void aMonitorTakesOverThePanelAndTheBreachesOfOneThatStoodBy() throws Exception {
        var early = new Rig<>(Rig.JOIN, "age<=1s");
        Monitor<JoinRow> standby = early.builder.build();
        Monitor<JoinRow> monitor = new Rig<>(Rig.JOIN, "age<=1s").builder.build();
        try (var unused = Handover.get().standBy(standby);
                Panel panel = standby.panel(0)) {
            early.clockNs.set(2_000_000_000L);
            standby.check();
            assertTrue(request(panel, "GET /healthz", "localhost").startsWith("HTTP/1.1 503"));
            assertFalse(request(panel, "GET /metrics", "localhost").contains("weir_memory_cap_bytes"));

            try (Engine engine = Handover.get()
                    .takeOver(
                            monitor,
                            LocalEngine.builder(Rig.JOIN)
                                    .memory(2 << 20)
                                    .observer(monitor.observer())
                                    .start(row -> {}),
                            standby)) {
                assertTrue(request(panel, "GET /healthz", "localhost").startsWith("HTTP/1.1 503"));
                engine.source(LEFT, 0).advance(System.currentTimeMillis() + 3_600_000);
                engine.source(RIGHT, 0).advance(System.currentTimeMillis() + 3_600_000);
                monitor.check();
                assertTrue(request(panel, "GET /healthz", "localhost").startsWith("HTTP/1.1 200"));
                assertTrue(request(panel, "GET /metrics", "localhost").contains("weir_memory_cap_bytes 2097152"));
            }
        }
        assertFalse(monitor.contractsHeld());
        assertEquals(2, Tree.of(monitor.manifest()).number("breaches/0/ended"));
    }

    @Test
    void answersWhileAListenerAndAGaugeAreStuck() throws Exception {
        Blockage inGauge = new Blockage();
        var rig = new Rig<>(Rig.JOIN);
        rig.builder.gauge("stuck", () -> {
            inGauge.run();
            return 0;
        });
        try (var unused = rig.ring(2);
                inGauge;
                Blockage inListener = new Blockage();
                Panel panel = rig.monitor.panel(0)) {
            rig.onRow = inListener;
            rig.pair(0);
            inListener.awaitVictim();
            CompletableFuture<Void> check = CompletableFuture.runAsync(rig.monitor::check);
            inGauge.awaitVictim();
            for (String path : new String[] {"/", "/state", "/manifest", "/metrics"}) {
                assertTrue(request(panel, "GET " + path, "localhost").startsWith("HTTP/1.1 200"), path);
            }
            assertFalse(request(panel, "GET /metrics", "localhost").contains("weir_queue_depth 0"));
            assertFalse(check.isDone());
        }
    }

    @Test
    void isReadOnlyLocalAndSelfContained() throws Exception {
        try (var rig = new Rig<>(Rig.JOIN).local();
                Panel panel = rig.monitor.panel(0)) {
            assertTrue(InetAddress.getByName(panel.uri().getHost()).isLoopbackAddress());
            String page = request(panel, "GET /", panel.uri().getAuthority());
            assertTrue(page.contains("default-src 'none'"), page);
            assertFalse(page.contains("src=") || page.contains("href=\"http"), page);
            assertTrue(request(panel, "HEAD /", "localhost").endsWith("\r\n\r\n"));
            assertTrue(request(panel, "POST /", "localhost").startsWith("HTTP/1.1 405"));
            assertTrue(request(panel, "GET /panel.js", "localhost").startsWith("HTTP/1.1 404"));
            assertTrue(request(panel, "GET /state", "other.example").startsWith("HTTP/1.1 403"));
            assertThrows(IOException.class, () -> rig.monitor.panel(panel.uri().getPort()));
        }
    }

    private static String request(Panel panel, String line, String hostHeader) throws IOException {
        try (Socket socket = new Socket(panel.uri().getHost(), panel.uri().getPort())) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream()
                    .write((line + " HTTP/1.1\r\nHost: " + hostHeader + "\r\nConnection: close\r\n\r\n")
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
