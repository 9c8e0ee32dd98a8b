package io.rebound.core.machine;

import org.jspecify.annotations.Nullable;

/** An exponential average over time, as the kernel's load average is, that forgets when unfed. */
final class Smoothed {
  private double value = Double.NaN;
  private long atMs;

  /** Takes a reading, brought into the range from 0 to {@code most}. NaN is no reading. */
  void add(double reading, double most, long nowMs, long windowMs) {
    if (Double.isNaN(reading)) {
      return;
    }
    double clamped = Math.max(0, Math.min(most, reading));
    if (windowMs == 0 || !isKnown(nowMs)) {
      value = clamped;
    } else {
      value = clamped + (value - clamped) * Math.exp(-Math.abs(nowMs - atMs) / (double) windowMs);
    }
    atMs = nowMs;
  }

  @Nullable Double at(long nowMs) {
    return isKnown(nowMs) ? value : null;
  }

  private boolean isKnown(long nowMs) {
    return !Double.isNaN(value) && Machine.isRecent(atMs, nowMs);
  }
}
