package io.weir.cli.join;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.cli.InFolder;
import io.weir.cli.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Random changelogs through the whole tool, against nested loops over the rows that stay live. */
class JoinPropertyTest extends InFolder {
    private record Row(String key, int time, int value) {
        String cells(int diff) {
            return diff + "," + key + "," + time + "," + value;
        }
    }

    @Test
    void sortedJoinOfChangelogsEqualsNestedLoops() {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            List<Row> lefts = new ArrayList<>();
            List<Row> rights = new ArrayList<>();
            String left = changelog(random, lefts);
            String right = changelog(random, rights);
            int lower = random.nextInt(10) - 7;
            int upper = lower + random.nextInt(8);
            String flags = "--key k --time t --diff diff --type full --sorted --between=" + lower + "," + upper
                    + " --shards " + random.nextInt(4) + (random.nextBoolean() ? " --lateness 30" : "");
            Run run = joinTexts(left, right, flags);

            assertEquals(nestedLoops(lefts, rights, lower, upper), rows(run), "seed " + seed);
            List<Integer> times = run.lines().stream()
                    .skip(1)
                    .map(line -> line.split(",", -1))
                    .map(cells -> Integer.parseInt(cells[cells[2].isEmpty() ? 6 : 2]))
                    .toList();
            assertEquals(times.stream().sorted().toList(), times, "seed " + seed);
            assertEquals(
                    run.out(),
                    joinTexts(left, right, flags.replaceFirst("--shards .", "--shards 2"))
                            .out());
        }
    }

    private static String changelog(Random random, List<Row> live) {
        StringBuilder text = new StringBuilder("diff,k,t,v\n");
        for (int now = 0; now < 300; now++) {
            Row row = new Row(
                    List.of("", "a", "b", "a longer key").get(random.nextInt(4)),
                    now - random.nextInt(15),
                    random.nextInt(2));
            for (int copies = random.nextInt(3); copies > 0; copies--) {
                live.add(row);
                text.append(row.cells(1)).append('\n');
            }
            int victim = live.size() - 1 - random.nextInt(5);
            if (victim >= 0 && live.get(victim).time() > now - 25 && random.nextInt(3) == 0) {
                text.append(live.remove(victim).cells(-1)).append('\n');
            }
        }
        return text.toString();
    }

    private static List<String> nestedLoops(List<Row> lefts, List<Row> rights, int lower, int upper) {
        List<String> rows = new ArrayList<>();
        boolean[] rightMatched = new boolean[rights.size()];
        for (Row left : lefts) {
            int before = rows.size();
            for (int i = 0; i < rights.size(); i++) {
                Row right = rights.get(i);
                int gap = right.time() - left.time();
                if (!left.key().isEmpty() && left.key().equals(right.key()) && gap >= lower && gap <= upper) {
                    rows.add(left.cells(1) + "," + right.cells(1));
                    rightMatched[i] = true;
                }
            }
            if (rows.size() == before) {
                rows.add(left.cells(1) + ",,,,");
            }
        }
        for (int i = 0; i < rights.size(); i++) {
            if (!rightMatched[i]) {
                rows.add(",,,," + rights.get(i).cells(1));
            }
        }
        return rows.stream().sorted(Comparator.naturalOrder()).collect(Collectors.toList());
    }
}
