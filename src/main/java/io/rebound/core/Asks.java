package io.rebound.core;

import io.rebound.core.amount.Amount;
import io.rebound.core.amount.PerSize;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Changes what applications ask for, keeping their lines and reservations in step. */
final class Asks {

  private final QueueTree queues;
  private final WaitingIndex index;
  private final Reservations reservations;
  private final PerSize<Amount> sizes = new PerSize<>(size -> size);
  private long made;
  private int namingPlaces;

  Asks(QueueTree queues, WaitingIndex index, Reservations reservations) {
    this.queues = queues;
    this.index = index;
    this.reservations = reservations;
  }

  @Nullable Ask state(Application application, Ask.Key key, Request request, long heartbeat) {
    Ask ask = application.asks.get(key);
    if (request.count() <= 0 || request.size().isZero()) {
      if (ask != null) {
        withdraw(ask);
      }
      return null;
    }
    Partition partition = queues.partition(request.label());
    boolean keepsLanes =
        ask != null && ask.partition() == partition && ask.isMaster() == request.master();
    if (ask == null) {
      ask = new Ask(application, key, made++, partition, request);
      ask.lastServed = heartbeat;
      application.asks.put(key, ask);
      application.user.askingCount++;
    }
    if (!request.master() && !application.partitionsAskedFor.contains(partition)) {
      application.partitionsAskedFor = Lists.plus(application.partitionsAskedFor, partition);
    }
    restate(ask, partition, request);
    reservations.trim(ask);
    if (keepsLanes) {
      index.restated(ask);
    } else {
      index.remove(ask);
      index.add(ask);
    }
    index.rerank(application);
    return ask;
  }

  /** While no ask names a host, a node that has reached its level need not look for one. */
  boolean anyNamesPlaces() {
    return namingPlaces > 0;
  }

  void withdrawAll(Application application) {
    List.copyOf(application.asks.values()).forEach(this::withdraw);
  }

  void setBlacklist(Application application, Set<String> places) {
    application.blacklist = Set.copyOf(places);
    for (Ask ask : application.asks.values()) {
      reservations.trim(ask);
      index.restated(ask);
    }
    index.rerank(application);
  }

  /** Takes a placed container off its ask. Charging it then reranks the application. */
  void meetOne(Ask ask, Node node, Locality locality) {
    namingPlaces -= ask.namesPlaces() ? 1 : 0;
    ask.meetOne(node, locality);
    namingPlaces += ask.namesPlaces() && ask.count() > 0 ? 1 : 0;
    reservations.trim(ask);
    if (ask.count() == 0) {
      forget(ask);
    } else {
      index.recount(ask, locality != Locality.ANYWHERE);
    }
  }

  private void withdraw(Ask ask) {
    List.copyOf(ask.reservations).forEach(reservations::end);
    restate(ask, ask.partition(), Request.NOTHING);
    forget(ask);
    index.rerank(ask.application());
  }

  private void restate(Ask ask, Partition partition, Request request) {
    namingPlaces -= ask.namesPlaces() ? 1 : 0;
    ask.restate(partition, request, sizes.get(request.size()));
    namingPlaces += ask.namesPlaces() ? 1 : 0;
  }

  private void forget(Ask ask) {
    index.remove(ask);
    ask.application().asks.remove(ask.key());
    ask.application().user.askingCount--;
  }
}
