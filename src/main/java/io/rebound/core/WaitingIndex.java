package io.rebound.core;

import io.rebound.core.amount.Amount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps the {@link Line}s of who can be served in step with asks and use. An ask has lines exactly
 * while its application is allowed to run. A change to nodes or queues moves every limit at once,
 * so it only leaves a mark, and the next reader catches up with any number of them together.
 */
final class WaitingIndex {
  private final QueueTree queues;
  private final List<Lane> borrowingLanes = new ArrayList<>();
  private final Map<Partition, Set<Amount>> largestNodes = new HashMap<>();

  /** The asks in line whose reach can turn on a single node. */
  private final Set<Ask> particular = new LinkedHashSet<>();

  /** Whether the lines have to be built anew. Until then no change is entered. */
  private boolean stale = true;

  /** Whether a partition has changed size, which keeps the lines but may move them. */
  private boolean resized;

  WaitingIndex(QueueTree queues) {
    this.queues = queues;
  }

  void invalidate() {
    stale = true;
  }

  /** After a node has joined the partition, left it or changed size. */
  void resized(Partition partition) {
    Set<Amount> largest = partition.largestSizes();
    stale |= !largest.equals(largestNodes.put(partition, largest));
    resized = true;
  }

  /** Brings the index up to date. Everything that reads a line calls this first. */
  void settle() {
    if (stale) {
      rebuild();
    } else if (resized) {
      particular.forEach(this::resurvey);
      rerankFrom(queues.root());
    }
    resized = false;
  }

  private void rebuild() {
    stale = false;
    particular.clear();
    borrowingLanes.clear();
    for (Partition partition : queues.partitions()) {
      if (partition.shared && !partition.nodes().isEmpty()) {
        borrowingLanes.add(partition.borrowers);
      }
    }
    queues.all().forEach(queue -> queue.lines.clear());
    for (LeafQueue leaf : queues.leaves()) {
      leaf.users().forEach(user -> user.lines.clear());
      for (Application application : leaf.applications()) {
        application.lines.clear();
        application.asks.values().forEach(ask -> ask.lines.clear());
        addAll(application);
      }
    }
  }

  private void resurvey(Ask ask) {
    recount(ask, true);
    rerank(ask.application().lines);
  }

  /** Reranks the queues and users, whose limits follow a partition's size, from the bottom up. */
  private void rerankFrom(Queue queue) {
    if (queue.lines.isEmpty()) {
      return;
    }
    if (queue instanceof LeafQueue leaf) {
      leaf.users().forEach(user -> rerank(user.lines));
    }
    queue.children().forEach(this::rerankFrom);
    rerank(queue.lines);
  }

  void addAll(Application application) {
    if (!application.asks.isEmpty()) {
      application.asks.values().forEach(this::add);
      rerank(application);
    }
  }

  void removeAll(Application application) {
    application.asks.values().forEach(this::remove);
    rerank(application);
  }

  /** Gives the ask its lines. The caller then reranks the application. */
  void add(Ask ask) {
    if (stale || ask.application().stage != Application.Stage.RUNNING) {
      return;
    }
    noteIfParticular(ask);
    add(ask, ask.partition().owners);
    for (Lane lane : borrowingLanes) {
      if (ask.mayBorrow(lane.partition())) {
        add(ask, lane);
      }
    }
  }

  /** Takes the ask's lines away, and those above that it leaves empty. The caller then reranks. */
  void remove(Ask ask) {
    for (AskLine line : ask.lines) {
      line.leave();
      ApplicationLine application = line.application;
      if (--application.members == 0) {
        application.leave();
        ask.application().lines.remove(application);
        UserLine user = application.user;
        if (--user.members == 0) {
          user.leave();
          user.account.user().lines.remove(user);
          user.leaf.countAsking(user.account.user(), -1);
        }
      }
    }
    ask.lines.clear();
    particular.remove(ask);
  }

  /** After a new request or blacklist that leaves the ask in its lanes. The caller then reranks. */
  void restated(Ask ask) {
    if (!stale && !ask.lines.isEmpty()) {
      noteIfParticular(ask);
      recount(ask, true);
    }
  }

  /** After a change to the ask's count or reservations. The caller then reranks the application. */
  void recount(Ask ask, boolean placesChanged) {
    if (stale) {
      return;
    }
    for (int i = 0; i < ask.lines.size(); i++) {
      AskLine line = ask.lines.get(i);
      if (placesChanged) {
        line.survey();
      }
      line.rerank();
    }
  }

  /** Moves the application, its user and its queues to where they now belong. */
  void rerank(Application application) {
    if (stale) {
      return;
    }
    rerank(application.lines);
    rerankAbove(application);
  }

  /** The same after a change to nothing but its use, which most policies do not order it by. */
  void rerankByUse(Application application) {
    if (application.queue().ordersApplicationsByUse()) {
      rerank(application);
    } else if (!stale) {
      rerankAbove(application);
    }
  }

  private static void rerankAbove(Application application) {
    rerank(application.user.lines);
    for (Queue queue = application.queue(); queue.parent() != null; queue = queue.parent()) {
      rerank(queue.lines);
    }
  }

  private void noteIfParticular(Ask ask) {
    if (ask.namesPlaces() || !ask.application().blacklist.isEmpty()) {
      particular.add(ask);
    }
  }

  private static void rerank(List<? extends Line> lines) {
    for (int i = 0; i < lines.size(); i++) {
      lines.get(i).rerank();
    }
  }

  private void add(Ask ask, Lane lane) {
    ApplicationLine application = lineOf(ask.application(), lane);
    application.members++;
    AskLine line = new AskLine(ask, application);
    ask.lines.add(line);
    line.survey();
    line.rerank();
  }

  private ApplicationLine lineOf(Application application, Lane lane) {
    ApplicationLine line = Line.find(application.lines, lane);
    if (line == null) {
      line = new ApplicationLine(application, lineOf(application.user, lane));
      line.user.members++;
      application.lines.add(line);
    }
    return line;
  }

  private UserLine lineOf(User user, Lane lane) {
    UserLine line = Line.find(user.lines, lane);
    if (line == null) {
      line = new UserLine(user, lineOf(user.queue(), lane));
      line.leaf.countAsking(user, 1);
      user.lines.add(line);
    }
    return line;
  }

  private QueueLine lineOf(Queue queue, Lane lane) {
    QueueLine line = Line.find(queue.lines, lane);
    if (line == null) {
      ParentQueue parent = queue.parent();
      line = new QueueLine(lane, queue, parent == null ? null : lineOf(parent, lane));
      queue.lines.add(line);
    }
    return line;
  }
}
