package io.rebound.core;

import io.rebound.core.amount.Amount;
import io.rebound.core.amount.Tally;
import io.rebound.core.index.Ranked;
import io.rebound.core.index.Ranking;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The place in one lane of a queue, a user, an application or an ask. Lines form a tree from root
 * down to the asks, and each is ranked by the one above it exactly while it can be served.
 */
abstract sealed class Line extends Ranked<Line> permits Line.Group, AskLine {
  final Lane lane;

  private final @Nullable Group group;

  /** What this line adds to its group's demand. */
  private final Tally passedOn = new Tally();

  Line(Lane lane, @Nullable Group group) {
    this.lane = lane;
    this.group = group;
  }

  /** Takes or leaves its place, after a change to it or to a line below it. */
  abstract void rerank();

  /** Stands in line with this key, for at least {@code smallest} and at most {@code demand}. */
  final void stand(long band, double use, long order, double load, Amount smallest, Amount demand) {
    Objects.requireNonNull(group).ranking.put(this, band, use, order, load, smallest);
    passOn(demand);
  }

  final void leave() {
    if (group != null) {
      group.ranking.remove(this);
      passOn(Amount.ZERO);
    }
  }

  /** Whether it and every line above it are ranked, so that a search from root can find it. */
  final boolean isReachable() {
    return group == null || (isRanked() && group.isReachable());
  }

  private void passOn(Amount demand) {
    Amount change = demand.minus(passedOn.amount());
    if (group != null && !change.isZero()) {
      group.demand.add(change);
      passedOn.add(change);
    }
  }

  static <T extends Line> @Nullable T find(List<T> lines, Lane lane) {
    for (T line : lines) {
      if (line.lane.equals(lane)) {
        return line;
      }
    }
    return null;
  }

  /** A line that has others below it. */
  abstract static sealed class Group extends Line permits QueueLine, UserLine, ApplicationLine {
    /** Exactly the lines below that can be served, next in turn first. */
    final Ranking<Line> ranking;

    /** What the lines below want, as far as their own limits and the nodes allow. */
    final Tally demand = new Tally();

    /** How many lines there are below, whether they can be served or not. */
    int members;

    Group(Lane lane, @Nullable Group group) {
      super(lane, group);
      ranking = new Ranking<>(lane.partition().calculator);
    }
  }
}
