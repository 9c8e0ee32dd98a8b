package io.rebound.bench;

import java.util.List;

/**
 * What one JVM measured.
 *
 * @param micros CPU time per placed container, or per heartbeat, in each part of the measured time
 * @param otherThreadsPercent of one processor, for threads such as the preemption monitor
 * @param use the mean part of the cluster that was in use after a round
 */
record Result(
    List<Double> micros,
    double otherThreadsPercent,
    double heartbeatP99Micros,
    double allocateMeanMicros,
    double allocateP99Micros,
    double heapMb,
    long placed,
    long preempted,
    double use) {}
