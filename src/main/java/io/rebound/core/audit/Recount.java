package io.rebound.core.audit;

import io.rebound.core.Application;
import io.rebound.core.Application.Stage;
import io.rebound.core.Container;
import io.rebound.core.Reservation;
import io.rebound.core.amount.Amount;

/** The figures of one account, user, queue or node, added up afresh. */
final class Recount {
  Amount running = Amount.ZERO;
  Amount reserved = Amount.ZERO;
  Amount masters = Amount.ZERO;
  int containers;
  int reservations;
  int tasks;
  int applications;
  int parallel;
  int waiting;
  int asks;
  double askingWeight;

  Amount used() {
    return running.plus(reserved);
  }

  void add(Container container) {
    running = running.plus(container.size());
    containers++;
    tasks += container.isMaster() ? 0 : 1;
  }

  void add(Reservation reservation) {
    reservations++;
    if (reservation.countsAsUse()) {
      reserved = reserved.plus(reservation.size());
      tasks += reservation.isMaster() ? 0 : 1;
    }
  }

  void add(Application application) {
    Stage stage = application.stage();
    applications++;
    waiting += stage == Stage.WAITING ? 1 : 0;
    parallel += stage == Stage.WAITING || stage == Stage.RUNNING ? 1 : 0;
    asks += application.asks().size();
  }

  /** Adds what a queue inherits from a user or from a queue below it. */
  void add(Recount part) {
    running = running.plus(part.running);
    reserved = reserved.plus(part.reserved);
    masters = masters.plus(part.masters);
    containers += part.containers;
    applications += part.applications;
    parallel += part.parallel;
    waiting += part.waiting;
  }
}
