package io.weir.cli.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeParserTest {
    private static final LocalZone UTC = new LocalZone(ZoneOffset.UTC);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-15T14:30:00Z",
                "2024-03-15 14:30",
                "2024/3/15 14:30:00,000",
                "2024-03-15T20:00:00+05:30",
                "2024-03-15 09:30:00 -0500",
                "2024-03-15 15:30:00+01",
                "2024-03-15T15:30+01:00[Europe/Paris]",
                "2024-03-15 10:30:00 EDT",
                "20240315T143000Z",
                "20240315-14:30:00.0000000001",
                "15.03.2024 14:30",
                "3/15/2024, 2:30:00\u202fPM",
                "15-MAR-2024 14:30:00 UTC",
                "March 15th, 2024 2:30 pm",
                "Fri, 15 Mar 2024 14:30:00 GMT",
                "15/Mar/2024:07:30:00 -0700",
                "Fri Mar 15 14:30:00 2024",
                "Fri Mar 15 03:30:00 PM CET 2024",
                "Fri Mar 15 14:30:00 +0000 2024",
                "Fri Mar 15 15:30:00 2024 +0100",
                "Fri Mar 15 2024 15:30:00 GMT+0100 (Central European Standard Time)",
                "2024-03-15 15:30:00 +0100 CET",
                "2024-03-15 10:30:00 America/New_York",
                "15.3.2024 14.30",
                "2024-03-15-14.30.00.000000",
                "March 15, 2024 at 2:30 p.m.",
                "2024-03-15\u00a014:30",
            })
    void usualSpellingsAgree(String text) {
        assertEquals(nanos(Instant.parse("2024-03-15T14:30:00Z")), new UsualTimeParser(UTC).parse(Slice.of(text)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2023-02-29",
                "2024-01-01 25:00",
                "2024-01-01 10:00 IST",
                "9999-12-31",
                "1/2/24",
                "2024-01-01 13:00 PM",
                "Mar 15 14:30:00",
                "14:30.5",
                "2024-01-01 10:00 EST+1",
                "2024-01-01 10:00 Europe/Nowhere",
                "2024-01-01 10:00 +0100 PM",
                "x"
            })
    void impossibleOrUnclearTimesAreRefused(String text) {
        assertThrows(BadValue.class, () -> new UsualTimeParser(UTC).parse(Slice.of(text)));
    }

    @ParameterizedTest
    @CsvSource({"d/M/yy H:mm,5/3/24 4:30", "%d/%m/%y %I:%M %p,5/3/24 4:30 am", "%Y%m%d%H%M%S.%f%z,20240305053000.0+0100"
    })
    void patternsMayBeJavasOrStrftimes(String pattern, String text) {
        assertEquals(
                nanos(Instant.parse("2024-03-05T04:30:00Z")),
                new PatternTimeParser(pattern, UTC).parse(Slice.of(text)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"yyyy-MM-dd hh:mm", "YYYY-MM-dd HH:mm"})
    void patternThatWouldDropPartOfTheTimeIsRefused(String pattern) {
        assertThrows(BadValue.class, () -> new PatternTimeParser(pattern, UTC).parse(Slice.of("2024-03-05 04:30")));
    }

    @ParameterizedTest
    @CsvSource({
        "day-first,UTC,31/12/99,1999-12-31T00:00:00Z",
        "month-first,UTC,3/15/24 14:30,2024-03-15T14:30:00Z",
        "day-first,UTC,15-Mar-24,2024-03-15T00:00:00Z",
        "d/M/yy,UTC,31/12/99,1999-12-31T00:00:00Z",
        "%y%m%d,UTC,681231,2068-12-31T00:00:00Z",
        ",Asia/Kolkata,2024-07-01 12:00 IST,2024-07-01T06:30:00Z",
        ",America/Chicago,2024-11-03 01:30 CDT,2024-11-03T06:30:00Z",
        ",America/Chicago,2024-11-03 01:30 CST,2024-11-03T07:30:00Z",
        "%F %T %Z,Asia/Shanghai,2024-07-01 12:00:00 CST,2024-07-01T04:00:00Z",
        "%F %T %Z,UTC,2024-07-01 12:00:00 EST,2024-07-01T17:00:00Z",
        "d-MMM-yy H:mm z,UTC,1-JUL-24 12:00 CET,2024-07-01T11:00:00Z",
        "%F %T %Z,UTC,2024-07-01 12:00:00 GMT+02:00,2024-07-01T10:00:00Z",
        "%F %T %Z,UTC,2024-07-01 12:00:00 Europe/Paris,2024-07-01T10:00:00Z"
    })
    void flagsSettleShortYearsAndAbbreviations(String format, ZoneId zone, String text, Instant expected) {
        assertEquals(nanos(expected), TimeParser.of(format, new LocalZone(zone)).parse(Slice.of(text)));
    }

    @ParameterizedTest
    @CsvSource({",IST", ",CST", "%F %T %Z,IST", "%F %T %Z,BST"})
    void abbreviationOfSeveralZonesAsksForTheZone(String format, String name) {
        BadValue refusal = assertThrows(
                BadValue.class, () -> TimeParser.of(format, UTC).parse(Slice.of("2024-07-01 12:00:00 " + name)));
        assertTrue(refusal.isAmbiguous() && refusal.getMessage().contains("--zone"), refusal.getMessage());
    }

    @Test
    void randomInstantsSurviveEachSpelling() {
        Random random = new Random(1);
        for (String pattern : List.of(
                "uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSXXX",
                "EEE, d MMM uuuu h:mm:ss,SSSSSSSSS a xx",
                "uuuuMMdd'T'HHmmss.SSSSSSSSSX")) {
            DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern, Locale.US);
            TimeParser parser = new UsualTimeParser(UTC);
            for (int i = 0; i < 5000; i++) {
                long nanos = random.nextLong() / 10 * 9;
                OffsetDateTime time = Instant.ofEpochSecond(0, nanos)
                        .atOffset(ZoneOffset.ofTotalSeconds(900 * (random.nextInt(97) - 48)));
                assertEquals(nanos, parser.parse(Slice.of(formatter.format(time))));
            }
        }
    }

    @Test
    void aTimeReadsTheSameWhateverCameBeforeIt() {
        Random random = new Random(1);
        ZoneId paris = ZoneId.of("Europe/Paris");
        LocalZone zone = new LocalZone(paris);
        TimeParser parser = new UsualTimeParser(zone);
        for (String sample : List.of(
                "2024-03-15T14:30:00.000Z",
                "2016-12-31 23:59:60.00Z",
                "1969-12-31 24:00:00,0",
                "2024-10-27 02:30:00.0000000001",
                "2:30:00.000 PM",
                "Fri Mar 15 14:30:00.00 +0100 2024")) {
            for (int i = 0; i < 400; i++) {
                StringBuilder edited = new StringBuilder(sample);
                if (i % 2 == 1) {
                    edited.setCharAt(random.nextInt(sample.length()), "0129 x".charAt(random.nextInt(6)));
                }
                Slice text = Slice.of(" ".repeat(i % 3) + edited).trim();
                LocalZone fresh = new LocalZone(paris);
                assertEquals(
                        outcome(new UsualTimeParser(fresh), fresh, text), outcome(parser, zone, text), text::toString);
            }
        }
    }

    private static String outcome(TimeParser parser, LocalZone zone, Slice text) {
        zone.forgetRepeat();
        try {
            return parser.parse(text) + " " + parser.hadDate() + " " + zone.repeatedNs();
        } catch (BadValue e) {
            return "refused";
        }
    }

    @Test
    void localTimesFollowTheZoneThroughItsClockChanges() {
        ZoneId zone = ZoneId.of("America/New_York");
        LocalZone local = new LocalZone(zone);
        TimeParser parser = new UsualTimeParser(local);
        Random random = new Random(1);
        for (int step = 0; step < 2 * 365 * 48; step++) {
            LocalDateTime time = LocalDateTime.of(2023, 1, 1, 0, 0).plusMinutes(30L * (step - random.nextInt(6)));
            assertEquals(nanos(time.atZone(zone).toInstant()), parser.parse(Slice.of(time.toString())), time::toString);
        }
        assertTrue(local.metClockChange());
    }

    private static long nanos(Instant instant) {
        return instant.getEpochSecond() * 1_000_000_000 + instant.getNano();
    }
}
