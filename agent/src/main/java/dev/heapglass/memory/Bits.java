package dev.heapglass.memory;

/** An off-heap set of the numbers below a limit, at one bit each. */
public final class Bits {
    private final NativeInts words;

    public Bits(Columns columns, int limit) {
        words = columns.zeros((limit >>> 5) + 1);
    }

    public boolean has(int number) {
        return (words.get(number >>> 5) & 1 << number) != 0;
    }

    /** Returns whether the number is new. */
    public boolean add(int number) {
        int word = words.get(number >>> 5);
        words.set(number >>> 5, word | 1 << number);
        return (word & 1 << number) == 0;
    }

    /** The least member from {@code from} on, or -1. {@code from} may be the limit. */
    public int next(int from) {
        int index = from >>> 5;
        int word = words.get(index) & -1 << from;
        while (word == 0) {
            if (++index == words.size()) {
                return -1;
            }
            word = words.get(index);
        }
        return index << 5 | Integer.numberOfTrailingZeros(word);
    }

    /** The greatest member up to {@code from}, or -1. */
    public int previous(int from) {
        int index = from >>> 5;
        int word = words.get(index) & -1 >>> ~from;
        while (word == 0) {
            if (--index < 0) {
                return -1;
            }
            word = words.get(index);
        }
        return index << 5 | 31 - Integer.numberOfLeadingZeros(word);
    }

    /** Numbers the members from 0, in ascending order. The set must not change afterwards. */
    public Ranks rank(Columns columns) {
        return new Ranks(words, columns.zeros(2L * words.size()));
    }

    /** Each word of a set beside the count of members before it, so that a look-up is one cache miss. */
    public static final class Ranks {
        private final NativeInts pairs;
        private final int size;

        private Ranks(NativeInts words, NativeInts pairs) {
            int before = 0;
            for (int index = 0; index < words.size(); index++) {
                pairs.set(2 * index, words.get(index));
                pairs.set(2 * index + 1, before);
                before += Integer.bitCount(words.get(index));
            }
            this.pairs = pairs;
            this.size = before;
        }

        public int size() {
            return size;
        }

        /** The rank of {@code number}, or -1 if it is no member. */
        public int of(int number) {
            int at = 2 * (number >>> 5);
            int word = pairs.get(at);
            int bit = 1 << number;
            return (word & bit) == 0 ? -1 : pairs.get(at + 1) + Integer.bitCount(word & bit - 1);
        }
    }
}
