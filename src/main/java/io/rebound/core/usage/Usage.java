package io.rebound.core.usage;

/** Time used, as the clock measured it and as the nodes' factors scale it. */
public record Usage(Time measured, Time scaled) {

  /**
   * The time for which containers were held, whether or not they were busy.
   *
   * @param vcoreSeconds scaled by the CPU factor; the other two are by the wall factor
   */
  public record Time(double containerSeconds, double vcoreSeconds, double memoryMbSeconds) {}
}
