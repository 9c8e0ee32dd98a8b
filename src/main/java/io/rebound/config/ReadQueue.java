package io.rebound.config;

import io.rebound.core.spec.CapacitySpec;
import io.rebound.core.spec.QueueSpec;
import java.util.Map;

/**
 * One queue as read, with what its children inherit.
 *
 * @param spec without children; {@link Settings} puts the tree together
 * @param stoppedItself whether it is stopped whatever the state of its parent
 * @param capacitiesReadable false if a capacity had an error, so that sums with it mean nothing
 */
record ReadQueue(
    QueueSettings settings,
    QueueSpec spec,
    CreationLimits creationLimits,
    UserWeights userWeights,
    boolean intraQueuePreemptable,
    boolean stoppedItself,
    boolean capacitiesReadable) {

  /** What limits the queues that a parent creates. */
  record CreationLimits(int maxChildren, int depth, boolean failWhenFull) {}

  String path() {
    return settings.path();
  }

  static QueueSpec with(QueueSpec spec, Map<String, CapacitySpec> capacities, QueueSpec.Kind kind) {
    return new QueueSpec(
        spec.path(),
        spec.stopped(),
        capacities,
        spec.accessibleLabels(),
        spec.priority(),
        spec.maxParallelApps(),
        spec.preemptable(),
        kind);
  }
}
