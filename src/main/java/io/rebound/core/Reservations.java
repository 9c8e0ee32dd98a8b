package io.rebound.core;

import io.rebound.core.amount.Amount;
import io.rebound.core.index.Ranking;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes and ends reservations, and holds the quotas that keep them from idling a partition. */
final class Reservations {
  /** One application may reserve a tenth of a partition's nodes, and all together half. */
  private static final int APPLICATION_DIVISOR = 10;

  private static final int PARTITION_DIVISOR = 2;

  private final Ledger ledger;
  private final WaitingIndex index;
  private final Map<Partition, Book> books = new HashMap<>();
  private long made;

  /** One partition's reservations. Only those taken by turn count against the quotas. */
  private static final class Book {
    final Ranking<Reservation> oldestFirst;
    final Map<Application, Integer> turnsByApplication = new HashMap<>();
    int turns;

    Book(Partition partition) {
      oldestFirst = new Ranking<>(partition.calculator);
    }
  }

  Reservations(Ledger ledger, WaitingIndex index) {
    this.ledger = ledger;
    this.index = index;
  }

  Ranking<Reservation> in(Partition partition) {
    return book(partition).oldestFirst;
  }

  boolean mayReserve(Node node) {
    return node.reservations.isEmpty()
        && book(node.partition()).turns < quota(node.partition(), PARTITION_DIVISOR);
  }

  boolean mayReserve(Application application, Partition partition) {
    return book(partition).turnsByApplication.getOrDefault(application, 0)
        < quota(partition, APPLICATION_DIVISOR);
  }

  Reservation make(Ask ask, Node node, Reservation.Kind kind) {
    Reservation reservation = new Reservation(ask, node, kind);
    in(node.partition()).put(reservation, 0, 0, made++, 0, ask.size());
    node.reserve(reservation);
    ask.reservations.add(reservation);
    ask.application().reservations.add(reservation);
    countTurn(reservation, 1);
    index.recount(ask, false);
    if (reservation.countsAsUse()) {
      ledger.charge(reservation);
    } else {
      index.rerank(ask.application());
    }
    return reservation;
  }

  void markCleared(Reservation reservation) {
    if (reservation.stands() && reservation.kind == Reservation.Kind.WARNED) {
      reservation.kind = Reservation.Kind.CLEARED;
      ledger.charge(reservation);
    }
  }

  /** Does nothing to one that has ended already. */
  void end(Reservation reservation) {
    if (!reservation.stands()) {
      return;
    }
    Ask ask = reservation.ask();
    in(reservation.node().partition()).remove(reservation);
    reservation.node().unreserve(reservation);
    ask.reservations.remove(reservation);
    ask.application().reservations.remove(reservation);
    countTurn(reservation, -1);
    index.recount(ask, false);
    if (reservation.countsAsUse()) {
      ledger.refund(reservation);
    } else {
      index.rerank(ask.application());
    }
  }

  /** Ends those of the ask's reservations that it could no longer use, and the newest in excess. */
  void trim(Ask ask) {
    if (ask.reservations.isEmpty()) {
      return;
    }
    List.copyOf(ask.reservations).forEach(this::endIfUseless);
    while (ask.reservations.size() > ask.count()) {
      end(ask.reservations.get(ask.reservations.size() - 1));
    }
  }

  void endIfUseless(Reservation reservation) {
    Ask ask = reservation.ask();
    Node node = reservation.node();
    Amount size = reservation.size();
    Amount ceiling =
        reservation.kind == Reservation.Kind.TURN ? node.roomBesideMasters() : node.total();
    boolean useful =
        node.intake() == Node.Intake.OPEN
            && ask.partition() == node.partition()
            && ask.mayRunIn(node.partition())
            && size.equals(ask.size())
            && node.partition().calculator.fits(size, ceiling)
            && ask.accepts(node);
    if (!useful) {
      end(reservation);
    }
  }

  private void countTurn(Reservation reservation, int sign) {
    if (reservation.kind == Reservation.Kind.TURN) {
      Book book = book(reservation.node().partition());
      book.turns += sign;
      Application application = reservation.ask().application();
      if (book.turnsByApplication.merge(application, sign, Integer::sum) == 0) {
        book.turnsByApplication.remove(application);
      }
    }
  }

  private Book book(Partition partition) {
    return books.computeIfAbsent(partition, Book::new);
  }

  private static int quota(Partition partition, int divisor) {
    return (partition.nodes().size() + divisor - 1) / divisor;
  }
}
