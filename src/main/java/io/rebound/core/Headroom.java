package io.rebound.core;

import io.rebound.core.amount.Amount;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** The most that an application could get now, under the hard limits and on nodes it may use. */
final class Headroom {
  private Headroom() {}

  static Amount of(Application application, Collection<Partition> partitions) {
    Set<Partition> own =
        application.partitionsAskedFor.isEmpty()
            ? Set.of(application.masterPartition)
            : application.partitionsAskedFor;
    Amount sum = Amount.ZERO;
    for (Partition partition : partitions) {
      if (own.contains(partition) && application.queue().spec.mayUse(partition.label())) {
        sum = sum.plus(in(application, partition, false));
      } else if (partition.shared && own.stream().anyMatch(Partition::isDefault)) {
        sum = sum.plus(in(application, partition, true));
      }
    }
    return sum;
  }

  private static Amount in(Application application, Partition partition, boolean borrowing) {
    Amount room = partition.available().minus(blacklisted(application, partition));
    // Its own reservations are charged as use, yet are room that it could get.
    Amount ownReserved = Amount.ZERO;
    Set<Node> seen = application.reservations.isEmpty() ? Set.of() : new HashSet<>();
    for (Reservation reservation : application.reservations) {
      Node node = reservation.node();
      if (node.partition() == partition) {
        ownReserved =
            reservation.countsAsUse() ? ownReserved.plus(reservation.size()) : ownReserved;
        room = seen.add(node) ? room.plus(keptFor(application, node)) : room;
      }
    }
    UserAccount user = application.user.account(partition);
    for (QueueAccount queue = user.queue(); queue != null; queue = queue.parent()) {
      room = queue.maximum().narrow(room, queue.used().minus(ownReserved));
    }
    if (borrowing) {
      return room;
    }
    Amount underCap = user.cap().narrow(room, user.used().minus(ownReserved));
    return user.taskCount == 0 ? underCap.max(firstTask(application, user).min(room)) : underCap;
  }

  /** The one container by which a user who holds only masters may pass the cap. */
  private static Amount firstTask(Application application, UserAccount user) {
    return application.asks.values().stream()
        .filter(ask -> !ask.isMaster() && ask.partition() == user.partition())
        .min(Ask.SERVING_ORDER)
        .map(Ask::size)
        .orElse(user.queue().minimumAllocation());
  }

  private static Amount keptFor(Application application, Node node) {
    Amount room = node.free();
    for (Reservation reservation : node.reservations) {
      if (reservation.ask().application() != application) {
        room = room.less(reservation.size());
      }
    }
    return room.less(node.available());
  }

  private static Amount blacklisted(Application application, Partition partition) {
    Amount sum = Amount.ZERO;
    for (String place : application.blacklist) {
      for (Node node : partition.nodesAt(place)) {
        // A node that is listed by host and by rack is counted under its rack.
        if (place.equals(node.rack()) || !application.blacklist.contains(node.rack())) {
          sum = sum.plus(node.available());
        }
      }
    }
    return sum;
  }
}
