package sample.leak;

/** One way to lose memory. Both methods are called on the pool's threads, one call at a time. */
interface Leak {
    /** Loses a little more, and returns about how many bytes. */
    int grow();

    /** Frees what was lost. Called for every request while the leak is off. */
    void release();
}
