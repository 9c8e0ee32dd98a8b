package io.rebound.core;

/**
 * Hears of each change to the books just after it is made. A container that is moved, resized or
 * relabelled is refunded as it was and charged as it is. An observer must not change the cluster.
 */
public interface Observer {
  Observer NONE = new Observer() {};

  default void charged(Container container) {}

  default void refunded(Container container) {}

  /** The reservation has begun to count as use. */
  default void charged(Reservation reservation) {}

  default void refunded(Reservation reservation) {}

  default void stageChanged(Application application) {}
}
