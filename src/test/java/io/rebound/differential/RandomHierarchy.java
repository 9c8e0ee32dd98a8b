package io.rebound.differential;

import io.rebound.testing.QueueFile;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Writes a valid queue file from a seed, for a cluster of 64 GB and 64 vcores. */
final class RandomHierarchy {
  private static final int CLUSTER_MB = 65_536;
  private static final int DEEPEST = 3;
  private static final List<String> ACLS = List.of(" ", "ana", " ops", "ana,bo ops", "*");

  /** How capacities are written. The last two need legacy-queue-mode turned off. */
  enum Mode {
    PERCENT,
    WEIGHT,
    ABSOLUTE,
    MIXED,
    VECTOR
  }

  private final Mode mode;
  private final SplittableRandom random;
  private final QueueFile file = new QueueFile();
  private final List<String> leaves = new ArrayList<>();

  private RandomHierarchy(Mode mode, long seed) {
    this.mode = mode;
    this.random = new SplittableRandom(seed);
  }

  static String xml(Mode mode, long seed) {
    return new RandomHierarchy(mode, seed).write();
  }

  private String write() {
    if (mode == Mode.MIXED || mode == Mode.VECTOR || oneIn(4)) {
      file.set("legacy-queue-mode.enabled", false);
    }
    if (mode == Mode.VECTOR || oneIn(2)) {
      file.dominantResources();
    }
    if (oneIn(2)) {
      file.set("root.acl_submit_applications", " ").set("root.acl_administer_queue", " ");
    }
    // Absolute amounts are sometimes more than there is, so that they have to be scaled.
    addChildren("root", 1, oneIn(3) ? 2 * CLUSTER_MB : CLUSTER_MB, oneIn(2));
    if (oneIn(2)) {
      file.set("queue-mappings", "u:ana:" + pick(leaves) + ",g:ops:" + pick(leaves));
      file.set("queue-mappings-override.enable", oneIn(3));
    }
    return file.toXml();
  }

  private void addChildren(String parent, int depth, int parentMb, boolean labelled) {
    List<Integer> percents = percents(1 + random.nextInt(3));
    List<Integer> labelPercents = percents(percents.size());
    for (int i = 0; i < percents.size(); i++) {
      String path = parent + "." + (char) ('a' + i) + depth;
      int mb = parentMb * percents.get(i) / 100;
      file.queue(path, capacity(percents.get(i), mb));
      if (labelled) {
        file.set(path + ".accessible-node-labels", "gpu");
        int percent = labelPercents.get(i);
        file.set(path + ".accessible-node-labels.gpu.capacity", capacity(percent, mb / 2));
      }
      addSettings(path, mb);
      if (depth < DEEPEST && oneIn(depth + 1)) {
        addChildren(path, depth + 1, mb, labelled);
      } else {
        addLeafSettings(path, labelled);
      }
    }
  }

  private void addSettings(String path, int mb) {
    if (oneIn(2)) {
      Object maximum = mode == Mode.ABSOLUTE ? amount(mb) : random.nextInt(30, 101);
      file.set(path + ".maximum-capacity", maximum);
    }
    if (oneIn(2)) {
      file.set(path + ".acl_submit_applications", pick(ACLS));
    }
    if (oneIn(4)) {
      file.set(path + ".acl_administer_queue", pick(ACLS));
    }
    if (oneIn(12)) {
      file.set(path + ".state", "STOPPED");
    }
  }

  private void addLeafSettings(String path, boolean labelled) {
    leaves.add(path);
    if (oneIn(2)) {
      file.set(path + ".user-limit-factor", pick(List.of("0.5", "1.5", "2", "10", "-1")));
    }
    if (oneIn(3)) {
      file.set(path + ".minimum-user-limit-percent", random.nextInt(10, 101));
    }
    if (oneIn(4)) {
      file.set(path + ".ordering-policy", "fair");
    }
    if (labelled && oneIn(4)) {
      file.set(path + ".default-node-label-expression", "gpu");
    }
  }

  private String capacity(int percent, int mb) {
    return switch (mode == Mode.MIXED ? Mode.values()[random.nextInt(3)] : mode) {
      case PERCENT -> String.valueOf(percent);
      case WEIGHT -> random.nextInt(1, 10) + "w";
      case ABSOLUTE -> amount(mb);
      default -> "[memory=" + portion(percent, mb) + ",vcores=" + portion(percent, mb / 1024) + "]";
    };
  }

  private String portion(int percent, int amount) {
    return pick(List.of(percent + "%", random.nextInt(1, 10) + "w", String.valueOf(amount)));
  }

  private static String amount(int mb) {
    return "[memory=" + mb + ",vcores=" + mb / 1024 + "]";
  }

  /** Whole numbers of at least 10 that add up to 100. */
  private List<Integer> percents(int count) {
    List<Integer> percents = new ArrayList<>();
    int left = 100;
    for (int others = count - 1; others > 0; others--) {
      int percent = random.nextInt(10, left - 10 * others + 1);
      percents.add(percent);
      left -= percent;
    }
    percents.add(left);
    return percents;
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
