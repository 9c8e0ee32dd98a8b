package io.rebound.core;

import io.rebound.core.amount.Amount;
import io.rebound.core.amount.Calculator;
import io.rebound.core.index.Ranking;
import io.rebound.core.spec.PlacementSpec;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One heartbeat of one node. Reservations have had their turn, so they are served first; then the
 * node is filled to the level that its partition would reach if the waiting demand were spread
 * evenly.
 */
final class Heartbeat {
  private final Cluster cluster;
  private final Reservations reservations;
  private final Node node;
  private final long number;
  private final Consumer<Placement> launch;
  private final Calculator calculator;
  private final PlacementSpec spec;
  private final Turn turn = new Turn(this::offerTo);

  private int placed;
  private int placedOffSwitch;

  /** What {@link #offerTo} offers: the room now free, and whether only to asks for this host. */
  private Amount room = Amount.ZERO;

  private boolean onlyForThisHost;

  Heartbeat(
      Cluster cluster,
      Reservations reservations,
      Node node,
      long number,
      Consumer<Placement> launch) {
    this.cluster = cluster;
    this.reservations = reservations;
    this.node = node;
    this.number = number;
    this.launch = launch;
    this.calculator = cluster.spec().calculator();
    this.spec = cluster.spec().placement();
  }

  void run() {
    Ranking<Reservation> reserved = reservations.in(node.partition());
    if (reserved.smallest() != null) {
      serveReservationsHere();
      serveReservationsFromElsewhere(reserved);
    }
    fill();
    for (AskLine line : turn.passed()) {
      if (!line.lane.borrowing() && line.ask.lastPassed != number) {
        line.ask.lastPassed = number;
        line.ask.offersPassed++;
      }
    }
  }

  private void serveReservationsHere() {
    for (Reservation reservation : List.copyOf(node.reservations)) {
      reservations.endIfUseless(reservation);
      if (mayPlaceMore()
          && reservation.stands()
          && calculator.fits(reservation.size(), freeFor(reservation))) {
        serve(reservation);
      }
    }
  }

  /** Room for which containers have died is not for a claim whose victims still run. */
  private Amount freeFor(Reservation reservation) {
    Amount free = node.free();
    if (reservation.kind() == Reservation.Kind.WARNED) {
      for (Reservation other : node.reservations) {
        free = other.kind() == Reservation.Kind.CLEARED ? free.less(other.size()) : free;
      }
    }
    return free;
  }

  /** A reservation need not wait for its own node when another has the room. */
  private void serveReservationsFromElsewhere(Ranking<Reservation> reserved) {
    Reservation reservation = reserved.first(node.available(), 0);
    while (reservation != null && mayPlaceMore()) {
      if (takesNode(reservation.ask()) && serve(reservation)) {
        reservation = reserved.first(node.available(), 0);
      } else {
        reservation = reserved.next(reservation, node.available(), 0);
      }
    }
  }

  /** A reserved ask may have no turn left, so its locality delay has to run down here. */
  private boolean takesNode(Ask ask) {
    if (!ask.accepts(node)) {
      return false;
    }
    AskLine line = ask.lines.get(0);
    boolean passes = offersLeft(line) > 0;
    if (passes) {
      turn.notePassed(line);
    }
    return !passes;
  }

  /** Says whether the reservation has ended. One that a limit has since come to refuse does. */
  private boolean serve(Reservation reservation) {
    Ask ask = reservation.ask();
    if (reservation.countsAsUse()) {
      reservations.end(reservation);
    }
    if (Cluster.hardLimitsAllow(ask, node.partition())) {
      reservations.end(reservation);
      place(ask);
    }
    return !reservation.stands();
  }

  /** Either cap ends the heartbeat, or local asks would have the rest of the node out of turn. */
  private boolean mayPlaceMore() {
    return placed < spec.containersPerHeartbeat()
        && placedOffSwitch < spec.offSwitchContainersPerHeartbeat();
  }

  private void fill() {
    Partition partition = node.partition();
    QueueLine owners = Line.find(cluster.root().lines, partition.owners);
    QueueLine borrowers =
        partition.shared ? Line.find(cluster.root().lines, partition.borrowers) : null;
    double level =
        calculator.fractionOf(
            partition.occupied().plus(demand(owners)).plus(demand(borrowers)), partition.total());
    while (mayPlaceMore()) {
      room = node.available();
      onlyForThisHost = placed > 0 && calculator.fractionOf(node.occupied(), node.total()) >= level;
      if (!serveNext(owners, borrowers)) {
        return;
      }
    }
  }

  /** Places one container or makes one reservation, and says whether it did. */
  private boolean serveNext(@Nullable QueueLine owners, @Nullable QueueLine borrowers) {
    if (!isWorthSearching(owners) && !isWorthSearching(borrowers)) {
      return false;
    }
    AskLine first = find(owners, reservations.mayReserve(node) ? node.roomBesideMasters() : room);
    if (first == null) {
      first = find(borrowers, room);
    }
    if (first == null) {
      return false;
    }
    if (calculator.fits(first.ask.size(), room)) {
      place(first.ask);
      return true;
    }
    // Reserving idles room, so it is done only when another would otherwise take it.
    AskLine other = find(owners, room);
    other = other == null ? find(borrowers, room) : other;
    if (other == null) {
      return false;
    }
    if (offersLeft(first) > 0) {
      // On a full cluster this is the only offer that a large ask gets to run its delay down with.
      turn.notePassed(first);
      place(other.ask);
    } else {
      reservations.make(first.ask, node, Reservation.Kind.TURN);
    }
    return true;
  }

  private @Nullable AskLine find(@Nullable QueueLine root, Amount within) {
    return root == null ? null : turn.find(root, within);
  }

  private boolean isWorthSearching(@Nullable QueueLine root) {
    Amount smallest = root == null ? null : root.ranking.smallest();
    return smallest != null
        && calculator.fits(smallest, room)
        && (!onlyForThisHost || cluster.anyAskNamesPlaces());
  }

  private Turn.Answer offerTo(AskLine line) {
    Ask ask = line.ask;
    boolean fits = calculator.fits(ask.size(), room);
    if ((onlyForThisHost && ask.localityOn(node) != Locality.HOST)
        || !(fits || reservations.mayReserve(ask.application(), node.partition()))
        || !ask.accepts(node)) {
      return Turn.Answer.CANNOT;
    }
    boolean passes = fits && (line.lane.borrowing() ? waitsToBorrow(ask) : offersLeft(line) > 0);
    return passes ? Turn.Answer.PASSES : Turn.Answer.TAKES;
  }

  /** One round of the whole cluster gives every node of its own partition a chance to serve it. */
  private boolean waitsToBorrow(Ask ask) {
    return !ask.partition().nodes().isEmpty() && number - ask.lastServed <= cluster.nodes().size();
  }

  private int offersLeft(AskLine line) {
    return LocalityDelay.offersLeft(
        line.ask, line.reach, locality(line.ask), spec, cluster.nodes().size());
  }

  private void place(Ask ask) {
    Locality locality = locality(ask);
    if (locality == Locality.HOST || (locality == Locality.RACK && spec.rackLocalityFullReset())) {
      ask.offersPassed = 0;
      ask.lastPassed = number;
    }
    if (ask.partition() == node.partition()) {
      ask.lastServed = number;
    }
    placed++;
    placedOffSwitch += locality == Locality.ANYWHERE ? 1 : 0;
    launch.accept(cluster.place(ask, node, locality));
  }

  private Locality locality(Ask ask) {
    return Objects.requireNonNull(ask.localityOn(node));
  }

  private static Amount demand(@Nullable QueueLine root) {
    return root == null ? Amount.ZERO : root.demand.amount();
  }
}
