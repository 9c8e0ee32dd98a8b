package io.rebound.why;

import io.rebound.core.spec.CapacitySpec;
import io.rebound.core.spec.CapacitySpec.Portion;
import io.rebound.core.spec.QueueSpec;
import io.rebound.core.spec.SchedulerSpec;
import io.rebound.text.Text;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The key that an operator would edit to lift a cause, and the value now in force. */
record Setting(@Nullable String property, @Nullable String value) {
  private static final String PREFIX = "yarn.scheduler.capacity.";
  private static final String MONITOR = "yarn.resourcemanager.";

  static final Setting NONE = new Setting(null, null);
  static final Setting PREEMPTION_OFF = new Setting(MONITOR + "scheduler.monitor.enable", "false");
  static final Setting PREEMPTION_OBSERVES =
      new Setting(MONITOR + "monitor.capacity.preemption.observe_only", "true");

  static Setting loadThreshold(@Nullable Double percent) {
    return new Setting(
        PREFIX + "rebound.load.high-percent", percent == null ? null : Text.typed(percent));
  }

  static Setting localityDelay(SchedulerSpec spec) {
    return new Setting(
        PREFIX + "node-locality-delay", Text.typed(spec.placement().nodeLocalityDelay()));
  }

  static Setting parallelApps(String queue, int limit) {
    return new Setting(PREFIX + queue + ".max-parallel-apps", Text.typed(limit));
  }

  static Setting parallelAppsOfUser(SchedulerSpec spec, String user, int limit) {
    boolean own = spec.applicationLimits().maxParallelAppsByUser().containsKey(user);
    return parallelApps(own ? "user." + user : "user", limit);
  }

  static Setting userLimitFactor(QueueSpec leaf) {
    return of(leaf, "", "user-limit-factor", Text.typed(rules(leaf).userLimitFactor()));
  }

  static Setting minimumUserLimit(QueueSpec leaf) {
    return of(
        leaf, "", "minimum-user-limit-percent", Text.typed(rules(leaf).minimumUserLimitPercent()));
  }

  static Setting ordering(QueueSpec leaf) {
    return switch (rules(leaf).ordering()) {
      case FIFO -> of(leaf, "", "ordering-policy", "fifo");
      case FAIR, FAIR_BY_SIZE -> of(leaf, "", "ordering-policy", "fair");
      case USER_FAIR -> of(leaf, "", "rebound.ordering-policy", "user-fair");
    };
  }

  static Setting masterFraction(QueueSpec leaf, String label) {
    return of(
        leaf, label, "maximum-am-resource-percent", Text.typed(rules(leaf).masterFraction(label)));
  }

  static Setting accessibleLabels(QueueSpec leaf) {
    return of(
        leaf,
        "",
        "accessible-node-labels",
        String.join(",", new TreeSet<>(leaf.accessibleLabels())));
  }

  /** None for a queue that preemption may take from. */
  static Setting exemption(QueueSpec queue) {
    return queue.preemptable() ? NONE : of(queue, "", "disable_preemption", "true");
  }

  static Setting capacity(QueueSpec queue, String label, List<String> resourceNames) {
    return of(queue, label, "capacity", typed(queue.capacity(label).guarantee(), resourceNames));
  }

  static Setting unsetCapacity(QueueSpec queue, String label) {
    return of(queue, label, "capacity", null);
  }

  static Setting maximum(QueueSpec queue, String label, List<String> resourceNames) {
    return of(
        queue, label, "maximum-capacity", typed(queue.capacity(label).maximum(), resourceNames));
  }

  private static String typed(List<Portion> portions, List<String> resourceNames) {
    return CapacitySpec.write(portions, resourceNames, Text::typed);
  }

  /** The queue with this path, which the explanation took from the same description. */
  static QueueSpec queue(SchedulerSpec spec, String path) {
    QueueSpec queue = spec.root();
    while (!queue.path().equals(path)) {
      QueueSpec next = null;
      for (QueueSpec child : queue.children()) {
        int end = child.path().length();
        if (path.startsWith(child.path()) && (path.length() == end || path.charAt(end) == '.')) {
          next = child;
          break;
        }
      }
      queue = Objects.requireNonNull(next, () -> "There is no queue " + path);
    }
    return queue;
  }

  private static Setting of(QueueSpec queue, String label, String name, @Nullable String value) {
    String partition = label.isEmpty() ? "" : "accessible-node-labels." + label + ".";
    return new Setting(PREFIX + queue.path() + "." + partition + name, value);
  }

  private static QueueSpec.Leaf rules(QueueSpec leaf) {
    return (QueueSpec.Leaf) leaf.kind();
  }
}
