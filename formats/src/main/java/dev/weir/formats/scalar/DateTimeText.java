package dev.weir.formats.scalar;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.formats.bytes.Bytes;
import dev.weir.formats.bytes.Digits;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Pattern;

/**
 * Splits {@code 2026-01-31[ 07:00[:00[.123456789]]][Z|+08:00]}, with or without a zone in brackets, into its parts. An
 * instance is reused for each value. The year must come first, since {@code 01/02/2026} has two meanings.
 */
final class DateTimeText {
    static final int NO_OFFSET = Integer.MIN_VALUE;

    private static final int DATE_LENGTH = "2026-01-31".length();
    private static final int MINUTE_LENGTH = "2026-01-31 07:00".length();
    private static final int NANO_DIGITS = 9;
    private static final Pattern ZONE_NAME = Pattern.compile("[\\w/+:.-]+");

    private byte[] text = new byte[0];
    private int at;
    private int end;
    private long epochDay;
    private int secondOfDay;
    private int nano;
    private int offsetSeconds;

    /** The last date, hour and minute: its 16 bytes, and their meaning. The next value mostly begins the same way. */
    private long knownHead;

    private long knownTail;
    private long knownDay;
    private int knownSecond = -1;

    /** Whether the slice is such a time. */
    boolean read(byte[] bytes, int from, int to) {
        text = bytes;
        at = from;
        end = to;
        secondOfDay = 0;
        nano = 0;
        offsetSeconds = NO_OFFSET;
        if (to - from >= MINUTE_LENGTH) {
            return bytes[to - 1] == ']' ? timeAndZone() : time();
        }
        return date() && at == end;
    }

    long epochDay() {
        return epochDay;
    }

    int secondOfDay() {
        return secondOfDay;
    }

    int nano() {
        return nano;
    }

    /** How far ahead of UTC the time was said to be, or {@link #NO_OFFSET}. */
    int offsetSeconds() {
        return offsetSeconds;
    }

    static boolean isDate(int year, int month, int day) {
        return year >= 0
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    }

    private boolean time() {
        return minute() && seconds() && offset() && at == end;
    }

    /**
     * As Java writes it: {@code 2026-01-31T08:00+01:00[Europe/Paris]}. An offset decides, so that it does not matter
     * whether this JVM knows the zone or has the same rules for it as the producer.
     */
    private boolean timeAndZone() {
        int close = end - 1;
        int open = at + MINUTE_LENGTH;
        while (open < close && text[open] != '[') {
            open++;
        }
        if (open + 1 >= close) {
            return false;
        }
        end = open;
        if (!time()) {
            return false;
        }
        String zone = new String(text, open + 1, close - open - 1, US_ASCII);
        if (offsetSeconds != NO_OFFSET) {
            return ZONE_NAME.matcher(zone).matches();
        }
        try {
            LocalDateTime wall = LocalDate.ofEpochDay(epochDay).atTime(LocalTime.ofSecondOfDay(secondOfDay));
            offsetSeconds = (int) (wall.toEpochSecond(ZoneOffset.UTC)
                    - wall.atZone(ZoneId.of(zone)).toEpochSecond());
            return true;
        } catch (DateTimeException unknownZone) {
            return false;
        }
    }

    private boolean date() {
        if (end - at < DATE_LENGTH) {
            return false;
        }
        char separator = text[at + 4] == '/' ? '/' : '-';
        int century = twoDigits(99);
        int year = twoDigits(99);
        int month = accept(separator) ? twoDigits(12) : -1;
        int day = accept(separator) ? twoDigits(31) : -1;
        if (century < 0 || year < 0 || !isDate(century * 100 + year, month, day)) {
            return false;
        }
        epochDay = LocalDate.of(century * 100 + year, month, day).toEpochDay();
        return true;
    }

    private boolean minute() {
        long head = Bytes.word(text, at);
        long tail = Bytes.word(text, at + Long.BYTES);
        if (head == knownHead && tail == knownTail && knownSecond >= 0) {
            at += MINUTE_LENGTH;
        } else {
            int hour = date() && (accept('T') || accept(' ') || accept('t')) ? twoDigits(23) : -1;
            int minute = accept(':') ? twoDigits(59) : -1;
            if ((hour | minute) < 0) {
                return false;
            }
            knownHead = head;
            knownTail = tail;
            knownDay = epochDay;
            knownSecond = hour * 3600 + minute * 60;
        }
        epochDay = knownDay;
        secondOfDay = knownSecond;
        return true;
    }

    private boolean seconds() {
        if (!accept(':')) {
            return true;
        }
        int second = twoDigits(59);
        secondOfDay += second;
        return second >= 0 && (!(accept('.') || accept(',')) || fraction());
    }

    private boolean fraction() {
        int start = at;
        at = Digits.end(text, at, end);
        if (at == start || at - start > NANO_DIGITS) {
            return false;
        }
        nano = (int) (Digits.value(text, start, at) * Numbers.powerOfTen(NANO_DIGITS - (at - start)));
        return true;
    }

    private boolean offset() {
        if (at == end) {
            return true;
        }
        accept(' ');
        if (accept('Z') || accept('z')) {
            offsetSeconds = 0;
            return true;
        }
        if (Scalars.spells("utc", text, at, end) || Scalars.spells("gmt", text, at, end)) {
            offsetSeconds = 0;
            at = end;
            return true;
        }
        int sign = accept('+') ? 1 : accept('-') ? -1 : 0;
        int hours = twoDigits(18);
        int minutes = accept(':') || at < end ? twoDigits(59) : 0;
        offsetSeconds = sign * (hours * 3600 + minutes * 60);
        return sign != 0 && (hours | minutes) >= 0;
    }

    /** The next two digits, or -1 if they are not there or exceed {@code max}. */
    private int twoDigits(int max) {
        if (end - at < 2) {
            return -1;
        }
        int tens = text[at++] - '0';
        int ones = text[at++] - '0';
        int value = tens * 10 + ones;
        return (tens | ones | 9 - ones | max - value) < 0 ? -1 : value;
    }

    private boolean accept(char expected) {
        boolean found = at < end && text[at] == expected;
        if (found) {
            at++;
        }
        return found;
    }
}
