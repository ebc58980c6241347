package dev.weir.model;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations and sizes as people write them. Parsing refuses with a message for the user. */
public final class Units {
    private static final Pattern AMOUNT = Pattern.compile("([0-9]{1,9}(?:\\.[0-9]{1,9})?) ?([a-zA-Z]+)");
    private static final Pattern COMPOUND = Pattern.compile("(?:" + AMOUNT + " ?){1,5}");
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Units() {}

    /** Reads {@code 500ms}, {@code 10s}, {@code 5 min}, {@code 1h30m} or {@code 30d}. */
    public static Duration duration(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        if (!COMPOUND.matcher(text).matches()) {
            throw notADuration(text);
        }
        Duration total = AMOUNT.matcher(text)
                .results()
                .map(part -> Duration.ofMillis(scale(part.group(1), millisIn(part.group(2), text))))
                .reduce(Duration.ZERO, Duration::plus);
        if (total.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("\"" + text + "\" is over a hundred years");
        }
        return total;
    }

    /** Reads {@code 64KB}, {@code 256 MB} or {@code 1.5GiB}. All are powers of 1024, as in Hadoop and Flink. */
    public static long size(String text) {
        Matcher amount = AMOUNT.matcher(text);
        int shift =
                switch (amount.matches() ? amount.group(2).toLowerCase(Locale.ROOT) : "") {
                    case "b" -> 0;
                    case "k", "kb", "ki", "kib" -> 10;
                    case "m", "mb", "mi", "mib" -> 20;
                    case "g", "gb", "gi", "gib" -> 30;
                    default ->
                        throw new IllegalArgumentException("\"" + text
                                + "\" is not a size. Write a number and a unit, such as 64KB, 256MB or 1GB");
                };
        return scale(amount.group(1), 1L << shift);
    }

    /** A size that a data file can be held to. */
    public static long fileSize(String text) {
        long bytes = size(text);
        if (bytes < 64 << 10) {
            throw new IllegalArgumentException("the smallest size is 64KB");
        }
        return bytes;
    }

    public static int count(String text) {
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException("\"" + text + "\" is not a whole number above zero");
        }
        return Integer.parseInt(text);
    }

    public static boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("\"" + text + "\" is neither true nor false");
        };
    }

    public static ZoneId zone(String text) {
        try {
            ZoneId zone = ZoneId.of(text);
            // "UTC+8" and "+08:00" become "GMT+08:00", the one spelling of an offset that every reader's library knows.
            if (!ZoneId.getAvailableZoneIds().contains(zone.getId())
                    && zone.normalized() instanceof ZoneOffset offset) {
                return offset.equals(ZoneOffset.UTC) ? ZoneId.of("UTC") : ZoneId.ofOffset("GMT", offset);
            }
            return zone;
        } catch (DateTimeException unknown) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a time zone. Use a name such as UTC, Europe/Berlin or Asia/Shanghai",
                    unknown);
        }
    }

    /** The two largest units of a duration, such as {@code 3m 20s}. */
    public static String describe(Duration duration) {
        if (duration.toDays() > 0) {
            return duration.toDays() + "d " + duration.toHoursPart() + "h";
        }
        if (duration.toHours() > 0) {
            return duration.toHours() + "h " + duration.toMinutesPart() + "m";
        }
        return (duration.toMinutes() > 0 ? duration.toMinutes() + "m " : "") + duration.toSecondsPart() + "s";
    }

    private static long millisIn(String unit, String text) {
        // A capital M is left out: it means months as often as minutes.
        return switch (unit.equals("M") ? unit : unit.toLowerCase(Locale.ROOT)) {
            case "ms" -> 1;
            case "s", "sec", "second", "seconds" -> 1_000;
            case "m", "min", "minute", "minutes" -> 60_000;
            case "h", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            default -> throw notADuration(text);
        };
    }

    private static long scale(String number, long unit) {
        return new BigDecimal(number).multiply(BigDecimal.valueOf(unit)).longValue();
    }

    private static IllegalArgumentException notADuration(String text) {
        return new IllegalArgumentException(
                "\"" + text + "\" is not a duration. Write a number and a unit, such as 30s, 5m, 2h or 30d");
    }
}
