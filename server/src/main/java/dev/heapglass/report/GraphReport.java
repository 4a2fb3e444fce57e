package dev.heapglass.report;

/** What was read from a graph, as a record that is its own JSON and refers to none of the graph's memory. */
public interface GraphReport {
    void print(Text text);
}
