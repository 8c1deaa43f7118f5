package io.weir.cli.parquet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.cli.InFolder;
import io.weir.cli.Run;
import io.weir.cli.shell.Failure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB writes what Weir reads, and reads what Weir writes. */
class ParquetTest extends InFolder {
    private static final String EVERY_TYPE = """
        select i t, i % 2 = 0 b, (i % 99 - 50)::tinyint i8, (4294967295 - i)::uinteger u32, (18446744073709551615 - i)::ubigint u64,
          (-9223372036854775808 + i)::bigint i64, (i / 7)::float f, case i when 1 then 'nan' when 2 then '-inf' else (i - 9) / 3 * pow(10, i % 60 - 30) end::double d,
          (i / 8 - 9)::decimal(9, 3) d9, (-i / 7)::decimal(18, 13) d18, (i * -1234567890123456.789)::decimal(38, 10) d38,
          date '0001-01-01' + (i * 1000)::int as day, time '00:00:00' + to_microseconds(i * 20000001) tod,
          make_timestamp((i - 50) * 1234567890123457) us, make_timestamp(i * 1000)::timestamp_ms ms, make_timestamp_ns(i * 1234567890123457) ns,
          make_timestamp(i * 77)::timestamptz tz, case i % 4 when 0 then null when 1 then '' else 'é,"' || chr(10) || i end s,
          unhex('005c41ff') bin, md5(i::varchar)::uuid id, to_days(i::int) span,
          case i % 4 when 0 then null when 1 then [] else [i, null] end l, [[i], [], null] ll,
          case when i % 3 > 0 then {'a': i, 's': 'x"', 'in': [{'z': date '2024-03-15'}]} end st, case i % 3 when 0 then map {} else map {i: 'v', -1: null} end m
        from range(2100) r(i)
        """;

    private static Connection duck;

    @BeforeAll
    static void connect() throws SQLException {
        duck = DriverManager.getConnection("jdbc:duckdb:");
        sql("set autoinstall_known_extensions = false");
        sql("set threads = 1");
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duck.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstd, parquet_version v2"})
    void everyTypeKeepsItsValuesAndItsType(String codec) throws SQLException {
        Path in = parquet("in", EVERY_TYPE, "row_group_size 2048, compression " + codec);
        Path out = folder.resolve("out.parquet");
        Run run = onFiles("reorder @ --time t -o @", in, out);
        assertEquals(0, run.exit(), run.err());
        assertEquals(sql("describe from '" + in + "'"), sql("describe from '" + out + "'"));
        assertEquals(sql("from '" + in + "'"), sql("from '" + out + "'"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4_raw"})
    void valuesAreShownAsTextWhateverTheCodec(String codec) throws SQLException {
        Path in = parquet(
                "in",
                "select timestamptz '2024-03-15 14:30:00.25+00' t, 1.50 px, '' s, null::int n, 1e10::double d, {'a': [1, 2]} st",
                "compression " + codec);
        assertEquals(
                "t,px,s,n,d,st\n2024-03-15T14:30:00.250000Z,1.50,\"\",,10000000000,\"{\"\"a\"\":[1,2]}\"\n",
                onFiles("reorder @ --time t", in).out());
        assertEquals(
                "{\"t\":\"2024-03-15T14:30:00.250000Z\",\"px\":1.50,\"s\":\"\",\"n\":null,\"d\":10000000000,\"st\":{\"a\":[1,2]}}\n",
                onFiles("reorder @ --time t --where st.a.1=2 --format jsonl", in)
                        .out());
    }

    @Test
    void anAsOfJoinOfPartitionsIsDuckDbs() throws SQLException {
        Path quotes = parquet(
                "quotes",
                "select 's' || i % 3 sym, make_timestamp(i * 7000) ts, (i / 4)::decimal(9, 2) bid, [i] depth from range(600) r(i)",
                "partition_by sym");
        Path trades = parquet(
                "trades",
                "select 's' || i % 4 sym, make_timestamp(i * 11000) ts, i::int qty from range(300) r(i)",
                "compression zstd");
        Path out = folder.resolve("out.parquet");
        Run run = onFiles(
                "join @ @ --key sym --time ts --match latest --select ts=left.ts,qty,bid -o @", trades, quotes, out);
        assertEquals(0, run.exit(), run.err());
        String expected = "select t.ts, qty, bid from '" + trades + "' t asof left join '" + quotes
                + "/*/*.parquet' q using (sym, ts) order by qty";
        assertEquals(sql(expected), sql("from '" + out + "' order by qty"));
        assertEquals(List.of("TIMESTAMP", "INTEGER", "DECIMAL(9,2)"), typesOf(out));
        assertEquals(
                "qty,d\n1,1\n",
                onFiles(
                                "join @ @ --key sym --time ts --match latest --left-where qty=1 --select qty,d=right.depth.0",
                                trades,
                                quotes)
                        .out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"k>=0", "k<40", "k=3"})
    void rowsKeepTheirCellsWhicheverAreWanted(String filter) throws SQLException {
        Path in = parquet("in", """
        select i t, i % 97 k, case i when 700 then '' when 1400 then 'a,b' when 2500 then 'é' else 's' || i % 5 end s,
          if(i % 3 = 0, 'nan', '1.5')::double d, if(i % 7 > 0, make_timestamp(i * 250000 - 5000000), null) ts
        from range(3000) r(i)
        """, "row_group_size 2048");
        Path out = folder.resolve("out.parquet");
        assertEquals(
                0, onFiles("reorder @ --time t -o @ --where " + filter, in, out).exit());
        assertEquals(sql("from '" + in + "' where " + filter), sql("from '" + out + "'"));
    }

    @Test
    void textGetsATypeThatHoldsEveryCell() throws SQLException {
        Path in = file("in.csv", """
            t,px,code,big,d,day,local,zoned,clock,ok,none
            1,1,7,12345678901234567890,1.5,2024-03-15,2024-03-15 14:30,2024-03-15T14:30:00+01:00,09:30:00.5,true,
            2,-0.25,007,,2.5e-12,9999-12-31,2024-03-15T14:30:00.123456789,2024-03-15T14:30:00Z,,false,
            """);
        Path out = folder.resolve("out.parquet");
        assertEquals(0, onFiles("reorder @ --time t -o @", in, out).exit());
        assertEquals(
                List.of(
                        "BIGINT",
                        "DECIMAL(18,2)",
                        "VARCHAR",
                        "DECIMAL(38,0)",
                        "DOUBLE",
                        "DATE",
                        "TIMESTAMP_NS",
                        "TIMESTAMP WITH TIME ZONE",
                        "TIME",
                        "BOOLEAN",
                        "VARCHAR"),
                typesOf(out));
        assertEquals(
                List.of(
                        "1.00|7|12345678901234567890|1.5|2024-03-15|2024-03-15 14:30:00|1710509400000|09:30:00.5|true",
                        "-0.25|007|null|2.5e-12|9999-12-31|2024-03-15 14:30:00.123456789|1710513000000|null|false"),
                sql("select px, code, big, d, day, local, epoch_ms(zoned), clock, ok from '" + out + "'"));
    }

    @Test
    void aColumnThatFilesDisagreeOnGetsATypeForBoth() throws SQLException {
        Path out = folder.resolve("out.parquet");
        Path typed = parquet("in", "select 1 t, 5::int qty", "compression snappy");
        assertEquals(
                0,
                onFiles("reorder @ @ --time t -o @", typed, file("b.csv", "t,QTY\n2,5000000000\n"), out)
                        .exit());
        assertEquals(List.of("1|5", "2|5000000000"), sql("from '" + out + "'"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--tumbling 9", "--tumbling 9 --where t>5", "--rolling 9"})
    void theTypeOfAnAggregateDoesNotDependOnItsValues(String shape) throws SQLException {
        Path in = parquet("in", "select 1 t, 2::int qty, 3::double d", "compression snappy");
        Path out = folder.resolve("out.parquet");
        Run run = onFiles(
                "window @ --time t --agg n=count --agg QTY=mean(qty) --agg s=sum(d) --select n,QTY,s -o @ " + shape,
                in,
                out);
        assertEquals(0, run.exit(), run.err());
        assertEquals(List.of("BIGINT", "DOUBLE", "DOUBLE"), typesOf(out));
        assertEquals(shape.contains("where") ? List.of() : List.of("1|2.0|3.0"), sql("from '" + out + "'"));
    }

    @Test
    void aQueryKeepsItsTypesAndItsNulls() throws SQLException {
        Path in = parquet(
                "in",
                "from (values (1700000000, '12', 3::double, 4), (1700000001, null, null, null)) v(t, code, d, n)",
                "compression snappy");
        Path out = folder.resolve("out.parquet");
        for (String column : List.of("code VARCHAR 12", "d DOUBLE 3.0", "n BIGINT 4")) {
            String[] expected = column.split(" ", -1);
            Run run = onFiles("sql @ --table @ --time t -o @", "select " + expected[0] + " from x", "x=" + in, out);
            assertEquals(0, run.exit(), run.err());
            assertEquals(List.of(expected[1]), typesOf(out));
            assertEquals(List.of(expected[2], "null"), sql("from '" + out + "' order by 1"));
        }
    }

    @Test
    void aQueryReadsNestedFieldsAndGoesByTheStoredTypes() throws SQLException {
        Path in = parquet(
                "in",
                "select 1700000000 + i t, {'v': i} st, if(i > 1000, 2, null) n, if(i > 1000, 1e300, 1)::double d from range(1002) r(i)",
                "compression snappy");
        Run run = onFiles("sql @ --table @ --time t", "select \"st.v\" + n v, d from x where n > 0", "x=" + in);
        assertEquals(List.of("1003,1.0E300"), rows(run));
    }

    @Test
    void aLongOutputWaitsOnDiskForItsTypesAndHasSeveralRowGroups() throws SQLException {
        Random random = new Random(1);
        StringBuilder rows = new StringBuilder("t,v,noise\n");
        byte[] noise = new byte[30_000];
        for (int i = 0; i < 250; i++) {
            random.nextBytes(noise);
            rows.append(i + "," + (i < 249 ? "1" : "0.5") + ","
                    + Base64.getEncoder().encodeToString(noise) + "\n");
        }
        Path out = folder.resolve("out.parquet");
        assertEquals(
                0,
                onFiles("reorder @ --time t --lateness 0 -o @", file("in.csv", rows.toString()), out)
                        .exit());
        assertEquals(List.of("249.5|10000000"), sql("select sum(v), sum(length(noise)) from '" + out + "'"));
        assertEquals(List.of("2"), sql("select num_row_groups from parquet_file_metadata('" + out + "')"));
    }

    @Test
    void damageIsRefusedUnlessItIsInAColumnThatIsNotNeeded() throws IOException {
        Path sound = folder.resolve("sound.parquet");
        String rows = "t,v\n1,a\n2,b\n3,a\n";
        assertEquals(
                0,
                onFiles("reorder @ --time t -o @", file("in.csv", rows), sound).exit());
        byte[] bytes = Files.readAllBytes(sound);
        int footer = bytes.length
                - 8
                - ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        byte[] lastPage = bytes.clone();
        lastPage[footer - 1] ^= 1;
        Path damaged = file("damaged", lastPage);
        assertRefused(onFiles("reorder @ --time t", damaged), "column 'v'", "checksum");
        assertEquals(
                "t\n1\n2\n3\n",
                onFiles("reorder @ --time t --select t", damaged).out());
        assertEquals(List.of("0,9,3"), rows(onFiles("window @ --time t --tumbling 9", damaged)));
        assertRefused(onFiles("reorder @ --time t", file("cut", Arrays.copyOf(bytes, footer))), "cut short");
        assertRefused(onFiles("reorder @ --time t", file("secret", "PARE....xxxxPARE")), "encrypted");
        assertRefused(Run.withInput("PAR1....", "reorder", "-", "--time=t"), "must be a file");

        PageHeader header = Util.readPageHeader(new ByteArrayInputStream(bytes, 4, footer));
        ByteArrayOutputStream huge = new ByteArrayOutputStream();
        huge.write(bytes, 0, 4);
        Util.writePageHeader(header.setUncompressed_page_size(Integer.MAX_VALUE), huge);
        huge.write(bytes, footer, bytes.length - footer);
        assertRefused(onFiles("reorder @ --time t", file("huge", huge.toByteArray())), "a page of 2.0 GiB");

        for (int at = 4; at < bytes.length; at++) {
            byte[] hit = bytes.clone();
            hit[at] ^= (byte) (1 << (at % 8));
            try (ParquetFile parquet = ParquetFile.open("hit", file("hit", hit))) {
                parquet.columns()
                        .forEach(column -> LongStream.range(0, parquet.rows()).forEach(column::moveTo));
            } catch (Failure refused) {
                assertTrue(refused.getMessage().startsWith("cannot read hit: its Parquet "), refused.getMessage());
            }
        }
    }

    @Test
    void aCheckpointResumesWithinARowGroup() throws IOException, SQLException {
        Path in = parquet("in", "select i t, [i] l from range(3000) r(i)", "row_group_size 2048");
        Path out = folder.resolve("out");
        Path kept = folder.resolve("ck");
        String command = "reorder @ --time t --lateness 5 -o @ --checkpoint @ --checkpoint-every 2500";
        assertEquals(0, onFiles(command, in, out, kept).exit());
        String whole = Files.readString(out);
        Files.delete(kept.resolve("weir.done"));
        Files.move(out, kept.resolve("weir.output"));
        assertTrue(onFiles(command, in, out, kept).err().contains("resuming after 2500 rows"));
        assertEquals(whole, Files.readString(out));
        assertRefused(onFiles(command + " --format parquet", in, out, kept), "cannot add to a Parquet output");
    }

    private Path parquet(String name, String query, String options) throws SQLException {
        Path path = folder.resolve(name + (options.contains("partition") ? "" : ".parquet"));
        sql("copy (" + query + ") to '" + path + "' (format parquet, " + options + ")");
        return path;
    }

    private static List<String> typesOf(Path file) throws SQLException {
        return sql("select column_type from (describe from '" + file + "')");
    }

    /** The rows of a query, with their values as DuckDB spells them. */
    private static List<String> sql(String query) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = duck.createStatement()) {
            if (query.startsWith("set") || query.startsWith("copy")) {
                statement.execute(query);
                return rows;
            }
            try (ResultSet result = statement.executeQuery("select columns(*)::varchar from (" + query + ")")) {
                while (result.next()) {
                    StringJoiner row = new StringJoiner("|");
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(result.getString(i));
                    }
                    rows.add(row.toString());
                }
            }
        }
        return rows;
    }
}
