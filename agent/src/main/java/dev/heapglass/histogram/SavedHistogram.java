package dev.heapglass.histogram;

import dev.heapglass.base.Refusal;
import dev.heapglass.histogram.Histogram.Row;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The output of {@code jmap -histo} or {@code jcmd GC.class_histogram}, from JDK 7 on.
 *
 * @param whole false if it was cut, so that a class without a row may still have instances
 */
public record SavedHistogram(Histogram histogram, boolean whole) {
    private static final Pattern HEADER = Pattern.compile("num\\s+#instances\\s+#bytes\\s+class\\s+name.*");
    private static final Pattern RULE = Pattern.compile("-+");
    private static final String COUNTS = "\\s+(?<instances>\\d{1,13})\\s+(?<bytes>\\d{1,15})";
    private static final Pattern ROW =
            Pattern.compile("(?<rank>\\d{1,9}):" + COUNTS + "\\s++(?<name>[\\[<\\p{javaJavaIdentifierStart}].*)");
    private static final Pattern ROW_START = Pattern.compile("\\d+:\\s+\\d");
    private static final Pattern TOTAL = Pattern.compile("Total" + COUNTS);
    private static final Pattern MODULE = Pattern.compile("\\s\\(([^\\s()]++)\\)$");

    /** Room for jcmd's pid, a title, a shell's prompt, or the JVM's notice of {@code JAVA_TOOL_OPTIONS}. */
    private static final int MAX_LINES_ABOVE = 20;

    private static final int QUOTED_CHARS = 80;

    /** Throws a {@link Refusal} that names the first line that does not belong. */
    public static SavedHistogram read(BufferedReader in) throws IOException {
        Reading reading = new Reading();
        int number = 1;
        for (String text = in.readLine(); text != null; text = in.readLine()) {
            Line line = new Line(number++, text.replace("\uFEFF", "").strip());
            if (!line.text.isEmpty()) {
                reading.accept(line);
            }
        }
        return reading.finish();
    }

    private record Line(int number, String text) {
        Refusal refusal(String fault) {
            String quote = text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text;
            return new Refusal(Refusal.Kind.INVALID, "line " + number + " " + fault + ": '" + quote + "'");
        }
    }

    private static final class Reading {
        private final List<Line> above = new ArrayList<>();
        private final List<Row> rows = new ArrayList<>();
        private boolean begun;
        private boolean ended;
        private boolean whole;

        void accept(Line line) {
            Matcher row = ROW.matcher(line.text);
            Matcher total = TOTAL.matcher(line.text);
            if (ended) {
                throw line.refusal("follows the Total line; send one histogram and nothing after it");
            } else if (row.matches()) {
                add(line, row);
            } else if (!begun && !ROW_START.matcher(line.text).lookingAt()) {
                skip(line);
            } else if (total.matches()) {
                end(line, total);
            } else if (!rows.isEmpty() || !RULE.matcher(line.text).matches()) {
                throw line.refusal("is not a row of a class histogram ('1: instances bytes name')");
            }
        }

        private void skip(Line line) {
            if (line.text.contains("#instances") && line.text.contains("----")) {
                throw line.refusal("holds a whole histogram; keep its line ends, with curl --data-binary and not -d");
            }
            above.add(line);
            begun = HEADER.matcher(line.text).matches();
            if (above.size() > MAX_LINES_ABOVE) {
                throw notAHistogram();
            }
        }

        private void add(Line line, Matcher row) {
            if (Integer.parseInt(row.group("rank")) != rows.size() + 1) {
                throw line.refusal("should be row " + (rows.size() + 1) + "; send the rows from the first, in order");
            }
            begun = true;
            String name = row.group("name");
            Matcher module = MODULE.matcher(name);
            boolean named = module.find();
            rows.add(new Row(
                    named ? name.substring(0, module.start()).strip() : name,
                    named ? module.group(1).intern() : null,
                    null,
                    Long.parseLong(row.group("instances")),
                    Long.parseLong(row.group("bytes"))));
        }

        /** A total above the rows' sum means that only the first rows were kept. */
        private void end(Line line, Matcher total) {
            long instances = rows.stream().mapToLong(Row::instances).sum();
            long bytes = rows.stream().mapToLong(Row::bytes).sum();
            long moreInstances = Long.parseLong(total.group("instances")) - instances;
            long moreBytes = Long.parseLong(total.group("bytes")) - bytes;
            whole = moreInstances == 0 && moreBytes == 0;
            if (!whole && (moreInstances <= 0 || moreBytes <= 0)) {
                throw line.refusal(
                        "disagrees with the rows, which add up to " + instances + " instances and " + bytes + " bytes");
            }
            ended = true;
        }

        SavedHistogram finish() {
            if (rows.isEmpty()) {
                throw begun
                        ? above.get(above.size() - 1).refusal("is a header with no rows under it")
                        : notAHistogram();
            }
            return new SavedHistogram(new Histogram(rows), whole);
        }

        private Refusal notAHistogram() {
            String fix = "the output of jmap -histo or jcmd GC.class_histogram";
            if (above.isEmpty()) {
                return new Refusal(Refusal.Kind.INVALID, "line 1 is empty: send " + fix);
            }
            Line first = above.get(0);
            return first.text.indexOf(0) >= 0
                    ? new Line(first.number, first.text.replace("\0", ""))
                            .refusal("is not UTF-8; save the file as UTF-8")
                    : first.refusal("does not start " + fix);
        }
    }
}
