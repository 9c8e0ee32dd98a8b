package io.rebound.core.explain;

import io.rebound.core.Application;
import io.rebound.core.Ask;
import io.rebound.core.Node;
import io.rebound.core.Reservation;
import io.rebound.core.amount.Amount;
import io.rebound.core.amount.Calculator;
import io.rebound.core.explain.Obstacle.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Some nodes as one application sees them. Nodes that look alike are counted together. */
final class Room {
  /** More containers than anyone can ask for, yet far from overflowing a sum. */
  static final long PLENTY = 1L << 44;

  /**
   * What is thought away in one partition.
   *
   * @param ownReservations whether the room that the application has reserved counts as free
   * @param vacated what the applications before it in line would leave
   */
  record View(Set<Kind> lifted, boolean ownReservations, Amount vacated) {
    boolean lifts(Kind kind) {
      return lifted.contains(kind);
    }
  }

  private record Look(
      Node.Intake intake,
      boolean blacklisted,
      boolean refused,
      Amount total,
      Amount free,
      Amount keptForIt,
      Amount keptForOthers) {

    boolean isOpen(View view) {
      return (intake != Node.Intake.OVERLOADED || view.lifts(Kind.OVERLOADED))
          && (intake != Node.Intake.DECOMMISSIONING || view.lifts(Kind.DECOMMISSIONING))
          && (!blacklisted || view.lifts(Kind.BLACKLIST))
          && (!refused || view.lifts(Kind.CONSTRAINT));
    }

    Amount room(View view) {
      Amount room = view.lifts(Kind.RESERVED) ? free : free.less(keptForOthers);
      return view.ownReservations ? room : room.less(keptForIt);
    }
  }

  private record Group(Look look, int nodes) {}

  private final Calculator calculator;
  private final List<Group> groups = new ArrayList<>(1);

  /** {@code constrained} is the ask whose placement constraint judges the nodes, if any does. */
  Room(
      Collection<Node> nodes,
      Application application,
      @Nullable Ask constrained,
      Calculator calculator) {
    this.calculator = calculator;
    Map<Look, Integer> counts = new HashMap<>();
    for (Node node : nodes) {
      counts.merge(look(node, application, constrained), 1, Integer::sum);
    }
    counts.forEach((look, count) -> groups.add(new Group(look, count)));
  }

  /** How many containers of this size the nodes would take. */
  long slots(Amount size, View view) {
    boolean pooled = view.lifts(Kind.FRAGMENTS) || !view.vacated.isZero();
    Amount pool = null;
    long slots = 0;
    for (Group group : groups) {
      if (group.look.isOpen(view) && calculator.fits(size, group.look.total)) {
        if (view.lifts(Kind.FULL)) {
          return PLENTY;
        }
        Amount room = group.look.room(view);
        if (pooled) {
          pool = (pool == null ? view.vacated : pool).plus(room.times(group.nodes));
        } else {
          slots = Math.min(PLENTY, slots + group.nodes * fit(size, room));
        }
      }
    }
    return pool == null ? slots : fit(size, pool);
  }

  /** All the free room that the application may use, in whatever pieces. */
  Amount free(View view) {
    Amount sum = view.vacated;
    for (Group group : groups) {
      if (group.look.isOpen(view)) {
        sum = sum.plus(group.look.room(view).times(group.nodes));
      }
    }
    return sum;
  }

  private long fit(Amount size, Amount room) {
    return Math.min(PLENTY, calculator.howManyFit(size, room));
  }

  private static Look look(Node node, Application application, @Nullable Ask constrained) {
    Amount own = Amount.ZERO;
    Amount others = Amount.ZERO;
    List<Reservation> reservations = node.reservations();
    for (int i = 0; i < reservations.size(); i++) {
      Reservation reservation = reservations.get(i);
      if (reservation.ask().application() == application) {
        own = own.plus(reservation.size());
      } else {
        others = others.plus(reservation.size());
      }
    }
    return new Look(
        node.intake(),
        application.hasBlacklisted(node),
        constrained != null && !constrained.meetsConstraint(node),
        node.total(),
        node.free(),
        own,
        others);
  }
}
