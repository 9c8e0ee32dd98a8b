package io.rebound.core.spec;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How nodes' loads are read and acted on, and how fast the operator says that they are. */
public record NodeSpec(Loads loads, Speeds speeds) {
  /**
   * How loads are read.
   *
   * @param windowMs the time constant of the smoothing; 0 takes each reading as it is
   * @param cpuLimitPercent the NodeManagers' CPU limit, for those that do not report theirs
   * @param thresholds null unless placement heeds load
   */
  public record Loads(long windowMs, int cpuLimitPercent, @Nullable Thresholds thresholds) {
    public static final Loads DEFAULT = new Loads(60_000, 100, null);
  }

  /** A node above the high % load takes no containers until it is below the low one. */
  public record Thresholds(double highPercent, double lowPercent) {}

  /**
   * The ratings in the file.
   *
   * @param reference the rating of speed 1; without it every node has that speed
   * @param scaled whether time is charged by speed, which needs a reference
   * @param byHost by names in lower case
   */
  public record Speeds(
      @Nullable Double reference,
      boolean scaled,
      Map<String, Rating> byHost,
      Map<String, Rating> byLabel) {
    public static final Speeds NONE = new Speeds(null, false, Map.of(), Map.of());
  }

  /** What one source says of a node's speed. A factor replaces the speed for its kind of time. */
  public record Rating(
      @Nullable Double rating, @Nullable Double cpuFactor, @Nullable Double wallFactor) {
    public static final Rating NONE = new Rating(null, null, null);

    /** No machine is this many times faster or slower than the reference: it is a slip. */
    public static final int WIDEST_RATIO = 1000;

    public static boolean isPlausible(double speed) {
      return speed >= 1.0 / WIDEST_RATIO && speed <= WIDEST_RATIO;
    }
  }
}
