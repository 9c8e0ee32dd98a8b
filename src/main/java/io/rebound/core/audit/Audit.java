package io.rebound.core.audit;

import io.rebound.core.Application;
import io.rebound.core.Application.Stage;
import io.rebound.core.Ask;
import io.rebound.core.Cluster;
import io.rebound.core.Container;
import io.rebound.core.LeafQueue;
import io.rebound.core.Node;
import io.rebound.core.Partition;
import io.rebound.core.Queue;
import io.rebound.core.QueueAccount;
import io.rebound.core.Reach;
import io.rebound.core.Reservation;
import io.rebound.core.User;
import io.rebound.core.UserAccount;
import io.rebound.core.amount.Amount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Recounts a cluster from its containers, reservations and asks, and lists where its books differ.
 * It takes time in proportion to the cluster and changes no decision. A node or a maximum that is
 * exceeded is no difference: a shrink, an edit, a move or a recovery can rightly leave one so.
 */
public final class Audit {
  /** The index adds weights up in millionths. */
  private static final double WEIGHT_ERROR_PER_USER = 1e-6;

  private final Cluster cluster;
  private final List<Difference> differences = new ArrayList<>();

  /** By the account, user, queue or node that they are of. */
  private final IdentityHashMap<Object, Recount> recounts = new IdentityHashMap<>();

  private final Map<String, Integer> parallelByUser = new HashMap<>();
  private final Recount nothing = new Recount();

  private Audit(Cluster cluster) {
    this.cluster = cluster;
  }

  /** What differs; nothing when the books are sound. The caller holds the cluster's lock. */
  public static List<Difference> of(Cluster cluster) {
    Audit audit = new Audit(cluster);
    cluster.applications().forEach(audit::checkApplication);
    audit.checkQueue(cluster.root());
    audit.parallelByUser.forEach(
        (user, count) ->
            audit.expect(
                user, "the count of parallel applications", cluster.parallelCount(user), count));
    cluster.partitions().forEach(audit::checkPartition);
    return List.copyOf(audit.differences);
  }

  private void checkApplication(Application application) {
    User user = application.user();
    Recount own = new Recount();
    for (Container container : application.containers()) {
      expect(container, "the state", container.state(), Container.State.RUNNING);
      own.add(container);
      recount(container.node()).add(container);
      recount(user.account(container.node().partition())).add(container);
    }
    Amount wanted = Amount.ZERO;
    for (Ask ask : application.asks()) {
      checkAsk(ask);
      wanted = wanted.plus(ask.size().times(ask.count()));
      for (Reservation reservation : ask.reservations()) {
        own.add(reservation);
        recount(reservation.node()).add(reservation);
        recount(user.account(reservation.node().partition())).add(reservation);
      }
    }
    if (application.stage() == Stage.RUNNING) {
      Recount account = recount(user.account(application.masterPartition()));
      account.masters = account.masters.plus(application.masterSize());
    }
    recount(user).add(application);
    expect(application, "use", application.used(), own.used());
    expect(application, "demand", application.wanted(), wanted);
    expect(
        application,
        "the count of reservations",
        application.reservations().size(),
        own.reservations);
  }

  private void checkAsk(Ask ask) {
    UserAccount user = ask.application().user().account(ask.partition());
    boolean running = ask.application().stage() == Stage.RUNNING;
    int reserved = ask.reservations().size();
    if (ask.count() < Math.max(1, reserved)) {
      report(ask, "the count", ask.count(), "at least " + Math.max(1, reserved));
    }
    recount(user).asks += running ? 1 : 0;
    // The index may hold an ask that a limit refuses, but must not lose one that could be served.
    if (!running
        || Math.min(ask.count(), Reach.of(ask, ask.partition()).containers()) <= reserved) {
      expect(ask, "being in line", cluster.isInLine(ask), false);
    } else if (user.capAllows(ask.isMaster())
        && user.queue().narrow(ask.size()).equals(ask.size())) {
      expect(ask, "being in line", cluster.isInLine(ask), true);
    }
  }

  private void checkQueue(Queue queue) {
    Recount own = recount(queue);
    for (Queue child : queue.children()) {
      checkQueue(child);
      own.add(recount(child));
    }
    if (queue instanceof LeafQueue leaf) {
      leaf.users().forEach(this::checkUser);
      expect(leaf, "the list of applications", leaf.applications().size(), own.applications);
      expect(leaf, "the list of waiting applications", leaf.waiting().size(), own.waiting);
    }
    expect(queue, "the count of applications", queue.applicationCount(), own.applications);
    expect(queue, "the count of parallel applications", queue.parallelCount(), own.parallel);
    for (Partition partition : cluster.partitions()) {
      checkAccount(queue.account(partition));
    }
  }

  private void checkAccount(QueueAccount account) {
    Recount own = recounts.getOrDefault(account, nothing);
    expect(account, "use", account.used(), own.used());
    expect(account, "reserved room", account.reserved(), own.reserved);
    expect(account, "the masters' part", account.masters(), own.masters);
    expect(account, "the count of containers", account.containerCount(), own.containers);
    if (account.queue() instanceof LeafQueue leaf) {
      double weight = cluster.askingWeight(leaf, account.partition());
      if (Math.abs(weight - own.askingWeight) > WEIGHT_ERROR_PER_USER * leaf.users().size()) {
        report(account, "the weight of asking users", weight, own.askingWeight);
      }
    }
    QueueAccount parent = account.parent();
    if (parent != null && own != nothing) {
      recount(parent).add(own);
    }
  }

  private void checkUser(User user) {
    Recount own = recount(user);
    expect(user, "the count of applications", user.applicationCount(), own.applications);
    expect(user, "the count of waiting applications", user.waitingCount(), own.waiting);
    expect(user, "the count of asks", user.askingCount(), own.asks);
    recount(user.queue()).add(own);
    parallelByUser.merge(user.name(), own.parallel, Integer::sum);
    for (UserAccount account : user.accounts()) {
      Recount held = recounts.getOrDefault(account, nothing);
      expect(account, "use", account.used(), held.used());
      expect(account, "the masters' part", account.masters(), held.masters);
      expect(account, "the count of tasks", account.taskCount(), held.tasks);
      Recount leaf = recount(account.queue());
      leaf.add(held);
      leaf.askingWeight += held.asks > 0 ? user.weight() : 0;
    }
  }

  private void checkPartition(Partition partition) {
    Amount total = Amount.ZERO;
    Amount occupied = Amount.ZERO;
    Amount available = Amount.ZERO;
    int containers = 0;
    for (Node node : partition.nodes()) {
      checkNode(node);
      total = total.plus(node.total());
      occupied = occupied.plus(node.occupied());
      available = available.plus(node.available());
      containers += recounts.getOrDefault(node, nothing).containers;
    }
    expect(partition, "the total", partition.total(), total);
    expect(partition, "occupied room", partition.occupied(), occupied);
    expect(partition, "available room", partition.available(), available);
    expect(
        partition,
        "the count of containers",
        cluster.root().account(partition).containerCount(),
        containers);
  }

  private void checkNode(Node node) {
    Amount occupied = Amount.ZERO;
    Amount running = Amount.ZERO;
    Amount masters = Amount.ZERO;
    for (Container container : node.containers()) {
      Amount size = container.size();
      expectNotNegative(container, size);
      occupied = occupied.plus(size);
      running = container.state() == Container.State.ENDING ? running : running.plus(size);
      masters = container.isMaster() ? masters.plus(size) : masters;
    }
    Amount left = node.intake() == Node.Intake.OPEN ? node.free() : Amount.ZERO;
    for (Reservation reservation : node.reservations()) {
      left = left.less(reservation.size());
    }
    Recount held = recounts.getOrDefault(node, nothing);
    expectNotNegative(node, node.total());
    expect(node, "occupied room", node.occupied(), occupied);
    expect(node, "available room", node.available(), left);
    expect(node, "room beside masters", node.roomBesideMasters(), node.total().less(masters));
    expect(node, "what applications run there", running, held.running);
    expect(node, "the count of reservations", node.reservations().size(), held.reservations);
  }

  private Recount recount(Object subject) {
    return recounts.computeIfAbsent(subject, key -> new Recount());
  }

  /** Every sum is compared with a recount of these, so none can then be negative unnoticed. */
  private void expectNotNegative(Object subject, Amount size) {
    if (!Amount.ZERO.fitsIn(size)) {
      report(subject, "the size", size, "zero or more");
    }
  }

  private <T> void expect(Object subject, String figure, T recorded, T expected) {
    if (!recorded.equals(expected)) {
      report(subject, figure, recorded, expected);
    }
  }

  private void report(Object subject, String figure, Object recorded, Object expected) {
    String name = subject instanceof User user ? user + " in " + user.queue() : subject.toString();
    differences.add(new Difference(name, figure, recorded.toString(), expected.toString()));
  }
}
