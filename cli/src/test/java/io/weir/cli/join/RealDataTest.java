package io.weir.cli.join;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weir.cli.InFolder;
import io.weir.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Public data sets, which lie beside the checkout if they are there at all. */
class RealDataTest extends InFolder {
    private static final Path DATA = Path.of("../../shared/data");
    private static final String TAQ = "--left-columns time,price,size,venue,cond,sus"
            + " --right-columns time,bid,bidsize,ask,asksize,venue,cond,sus --time time --time-unit ms --memory 64M ";
    private static final String IBM_TRADES = "lean-taq/ibm/20131007_trade.zip";
    private static final String IBM_QUOTES = "lean-taq/ibm/20131007_quote.zip";
    private static final String ORDERS = "bitstamp-orders/orders.csv.gz";

    @BeforeEach
    void needsTheData() {
        assumeTrue(Files.isDirectory(DATA), "there is no ../shared/data");
    }

    @Test
    void tradesMeetTheQuotesOfTheLastFiveMilliseconds() {
        assertEquals(
                92_540,
                rows(joinData(IBM_TRADES, IBM_QUOTES, TAQ + "--between=-5ms,0 --lateness 1s"))
                        .size());
    }

    @Test
    void tradesMeetThePrevailingBid() {
        List<String> rows = rows(joinData(IBM_TRADES, IBM_QUOTES, TAQ + "--match latest --right-where bid>0"));
        assertEquals(24_293, rows.size());
        assertEquals(
                44_340_497_000L,
                rows.stream()
                        .mapToLong(row -> Long.parseLong("0" + row.split(",", -1)[7]))
                        .sum());
    }

    @Test
    void ordersMeetTheirDeletionsThroughTheSpill() throws IOException {
        Path stats = folder.resolve("stats.json");
        String flags = "--left-where action=created --right-where action=deleted --key id --time exchange_timestamp"
                + " --between 0,1s --memory 1M --stats";
        assertEquals(133_954, rows(joinData(ORDERS, ORDERS, flags, stats)).size());
        assertTrue(stat(stats, "peakSpillBytes") > 0);
        assertTrue(stat(stats, "peakMemoryBytes") <= 1 << 20);
    }

    @Test
    void ordersAreReconciledWithTrades() throws IOException {
        Path stats = folder.resolve("stats.json");
        String flags = "--left-where action=created --left-key id --right-key buy_order_id --time exchange_timestamp"
                + " --between 0,30s --type full --memory 64M --stats";
        assertEquals(
                255 + 156_720 + 29,
                rows(joinData(ORDERS, "bitstamp-orders/trades.csv", flags, stats))
                        .size());
        assertEquals(156_720, stat(stats, "unmatchedLeft"));
        assertEquals(29, stat(stats, "unmatchedRight"));
    }

    @Test
    void spansMeetTheirLogLines() {
        String flags = "--key TraceID,SpanID --left-time StartTimeUnixNano --between 0,10ms --right-time ";
        for (String time : List.of("TimeUnixNano", "Timestamp")) {
            Run run = joinData("nezha-traces/08_50_trace.csv", "nezha-traces/08_50_log.csv", flags + time);
            assertEquals(1_554, rows(run).size());
        }
    }

    private static Run joinData(String left, String right, String flags, Object... more) {
        return join(DATA.resolve(left), DATA.resolve(right), flags, more);
    }
}
