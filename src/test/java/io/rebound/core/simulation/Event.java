package io.rebound.core.simulation;

/**
 * One step of a history, which it applies to the core and to the model. It names things, and does
 * nothing if they are missing, so that any part of a history is a history.
 */
sealed interface Event permits NodeEvent, ApplicationEvent, ContainerEvent, ClusterEvent {
  void happen(Simulation simulation);

  /** Whether it may rightly leave a node or a maximum exceeded. */
  default boolean overridesLimits() {
    return false;
  }
}
