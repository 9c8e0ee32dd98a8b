package io.rebound.core.machine;

import io.rebound.core.spec.NodeSpec;
import io.rebound.core.spec.NodeSpec.Loads;
import io.rebound.core.spec.NodeSpec.Thresholds;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The machine under a node. Placement never looks at it, and only the fleet changes it. */
public final class Machine {
  /** A reading that is older says nothing any more. */
  public static final long STALE_MS = 30_000;

  /** A NodeManager measures every three seconds, so more than a reading a second adds nothing. */
  private static final long READING_INTERVAL_MS = 1000;

  private final Smoothed whole = new Smoothed();
  private final Smoothed yarn = new Smoothed();
  private Hardware hardware;
  private Map<String, String> attributeValues = Map.of();
  private Attributes attributes = Attributes.NONE;
  private Speed speed = Speed.UNRATED;
  private boolean heard;
  private long heardAtMs;
  private boolean overloaded;
  private @Nullable Thresholds judgedBy;

  public Machine(String host) {
    hardware = new Hardware(host, null, null);
  }

  public Hardware hardware() {
    return hardware;
  }

  /** Null unless an attribute says. There are never more than processors. */
  public @Nullable Integer physicalCores() {
    Integer cores = attributes.physicalCores();
    Integer processors = hardware.processors();
    if (cores == null || processors == null) {
      return cores;
    }
    return Math.min(cores, processors);
  }

  public Speed speed() {
    return speed;
  }

  /** What is wrong with its attributes. */
  public List<String> warnings() {
    return attributes.warnings();
  }

  public Load load(long nowMs) {
    Integer processors = hardware.processors();
    return processors == null ? Load.UNKNOWN : Load.of(whole.at(nowMs), yarn.at(nowMs), processors);
  }

  /** Whether it was past the thresholds when it was last judged. */
  public boolean isOverloaded() {
    return overloaded;
  }

  /** The % load above which it counts as overloaded; null while placement does not heed load. */
  public @Nullable Double highPercent() {
    return judgedBy == null ? null : judgedBy.highPercent();
  }

  /** Whether it has sent a heartbeat lately, with readings or without. */
  public boolean isAlive(long nowMs) {
    return heard && isRecent(heardAtMs, nowMs);
  }

  /** False for a heartbeat that follows the last reading too closely to be worth reading. */
  public boolean isReadingDue(long nowMs, Loads loads) {
    return !heard || Math.abs(nowMs - heardAtMs) >= Math.min(READING_INTERVAL_MS, loads.windowMs());
  }

  /** Takes what the node says of itself. It counts from the next {@link #rate}. */
  public void describe(Hardware newHardware, Map<String, String> newAttributes) {
    hardware = newHardware;
    attributeValues = newAttributes;
  }

  /** Reads the attributes, and returns the speed that they and the file now give it. */
  public Speed rate(NodeSpec.Speeds speeds, String label) {
    attributes = Attributes.parse(attributeValues, speeds.reference());
    return Speed.of(speeds, hardware.host(), attributes, label);
  }

  /** For the meter, which first books the time that was used at the old speed. */
  public void setSpeed(Speed newSpeed) {
    speed = newSpeed;
  }

  /**
   * Takes a heartbeat's readings, of which NaN is a missing one.
   *
   * @param busyProcessors the whole machine's
   * @param busyPartOfYarn the containers' use, where 1 is all that the CPU limit leaves to YARN
   */
  public void read(double busyProcessors, double busyPartOfYarn, long nowMs, Loads loads) {
    heard = true;
    heardAtMs = nowMs;
    Integer processors = hardware.processors();
    if (processors != null) {
      int limit = Objects.requireNonNullElse(attributes.cpuLimitPercent(), loads.cpuLimitPercent());
      whole.add(busyProcessors, processors, nowMs, loads.windowMs());
      yarn.add(busyPartOfYarn * processors * limit / 100, processors, nowMs, loads.windowMs());
    }
  }

  /** Between the two thresholds it stays what it was. Without a reading it is not overloaded. */
  public void judge(@Nullable Thresholds thresholds, long nowMs) {
    judgedBy = thresholds;
    if (thresholds == null) {
      overloaded = false;
      return;
    }
    Double percent = load(nowMs).percent();
    overloaded =
        percent != null
            && (overloaded
                ? percent >= thresholds.lowPercent()
                : percent > thresholds.highPercent());
  }

  /** A clock that was set back far makes a reading stale too. */
  static boolean isRecent(long thenMs, long nowMs) {
    return Math.abs(nowMs - thenMs) <= STALE_MS;
  }
}
