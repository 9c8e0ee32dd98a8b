package io.rebound.core.spec;

/** A queue's limits in reference seconds. 0 is no limit. */
public record TimeLimits(long containerWallSeconds, long applicationVcoreSeconds) {
  public static final TimeLimits NONE = new TimeLimits(0, 0);
}
