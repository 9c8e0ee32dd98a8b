package io.rebound.core;

import io.rebound.core.amount.Amount;
import io.rebound.core.index.Ranked;

/** Room on a node that is kept for one container of an ask as it comes free. */
public final class Reservation extends Ranked<Reservation> {
  /** Why the room is kept. */
  public enum Kind {
    /** It was the ask's turn, and a smaller one would have taken the room. Counts as use. */
    TURN,
    /** Preemption has warned the containers in the way. Not yet use, as they still run. */
    WARNED,
    /** Preemption has killed the containers in the way. Counts as use. */
    CLEARED
  }

  Kind kind;

  private final Ask ask;
  private final Node node;
  private final Amount size;
  private final boolean master;

  Reservation(Ask ask, Node node, Kind kind) {
    this.ask = ask;
    this.node = node;
    this.kind = kind;
    this.size = ask.size();
    this.master = ask.isMaster();
  }

  public Ask ask() {
    return ask;
  }

  public Node node() {
    return node;
  }

  public Amount size() {
    return size;
  }

  public Kind kind() {
    return kind;
  }

  public boolean isMaster() {
    return master;
  }

  public boolean countsAsUse() {
    return kind != Kind.WARNED;
  }

  /** False once it has become a container or been given up. */
  public boolean stands() {
    return isRanked();
  }
}
