package io.rebound.core;

import io.rebound.core.amount.Amount;

/** Room on a node that an application holds. */
public final class Container extends Attachable {
  /** A container leaves its queue and its node at different times. */
  public enum State {
    /** Charged to its application, user and queues, and occupying its node. */
    RUNNING,
    /** No longer charged, but occupying its node until the NodeManager reports it gone. */
    ENDING,
    GONE
  }

  /** Where it stands in its application's list, so that it can leave without a search. */
  int position;

  Amount size;
  State state = State.RUNNING;

  private final Application application;
  private final Node node;
  private final boolean master;
  private final int priority;
  private final long startedAt;

  Container(
      Application application,
      Node node,
      Amount size,
      boolean master,
      int priority,
      long startedAt) {
    this.application = application;
    this.node = node;
    this.size = size;
    this.master = master;
    this.priority = priority;
    this.startedAt = startedAt;
  }

  public Application application() {
    return application;
  }

  public Node node() {
    return node;
  }

  public Amount size() {
    return size;
  }

  public State state() {
    return state;
  }

  public boolean isMaster() {
    return master;
  }

  /** The priority of its ask. A lower number is more important. */
  public int priority() {
    return priority;
  }

  /** When it was placed, in milliseconds on the cluster's clock. */
  public long startedAt() {
    return startedAt;
  }

  @Override
  public String toString() {
    return application + "'s " + size + " on " + node;
  }
}
