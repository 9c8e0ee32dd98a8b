package io.rebound.core;

import io.rebound.core.amount.Amount;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The most that an application could get now, under the hard limits and on nodes it may use. */
final class Headroom {
  private Headroom() {}

  /** The room in one partition, which the application may only be borrowing. */
  private interface Part {
    @Nullable Amount in(Application application, Partition partition, boolean borrowing);
  }

  static Amount of(Application application, List<Partition> partitions) {
    return Objects.requireNonNull(sum(application, partitions, Headroom::in));
  }

  /**
   * The same from running sums and immutable values alone, or null where it takes more. Its caller
   * holds no lock, so it must write nothing and walk no collection that can change.
   */
  static @Nullable Amount atAGlance(Application application, List<Partition> partitions) {
    return application.blacklist.isEmpty() && application.reservations.isEmpty()
        ? sum(application, partitions, Headroom::glanceAt)
        : null;
  }

  private static @Nullable Amount sum(
      Application application, List<Partition> partitions, Part part) {
    List<Partition> asked = application.partitionsAskedFor;
    List<Partition> own = asked.isEmpty() ? List.of(application.masterPartition) : asked;
    Amount sum = Amount.ZERO;
    for (Partition partition : partitions) {
      boolean owns = own.contains(partition) && application.queue().spec.mayUse(partition.label());
      if (owns || (partition.shared && own.stream().anyMatch(Partition::isDefault))) {
        Amount there = part.in(application, partition, !owns);
        if (there == null) {
          return null;
        }
        sum = sum.plus(there);
      }
    }
    return sum;
  }

  private static @Nullable Amount glanceAt(
      Application application, Partition partition, boolean borrowing) {
    UserAccount user = application.user.existingAccount(partition);
    if (user == null) {
      return null;
    }
    Amount room = user.queue().narrow(partition.available());
    Amount underCap = borrowing ? room : user.cap().narrow(room, user.used());
    boolean turnsOnFirstTask = user.taskCount == 0 && !underCap.equals(room);
    return turnsOnFirstTask ? null : underCap;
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
