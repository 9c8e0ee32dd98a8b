package io.rebound.core;

import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the {@link Line}s of who can be served in step with asks and use. An ask has lines exactly
 * while its application is allowed to run. A change to nodes or queues moves every limit at once,
 * so it only marks the index stale, and the next reader builds it anew.
 */
final class WaitingIndex {
  private final QueueTree queues;
  private final List<Lane> borrowingLanes = new ArrayList<>();
  private boolean stale = true;

  WaitingIndex(QueueTree queues) {
    this.queues = queues;
  }

  void invalidate() {
    stale = true;
  }

  /** Brings the index up to date. Everything that reads a line calls this first. */
  void settle() {
    if (!stale) {
      return;
    }
    stale = false;
    borrowingLanes.clear();
    for (Partition partition : queues.partitions()) {
      if (partition.shared && !partition.nodes().isEmpty()) {
        borrowingLanes.add(new Lane(partition, true));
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
    add(ask, new Lane(ask.partition(), false));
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
    rerank(application.user.lines);
    for (Queue queue = application.queue(); queue.parent() != null; queue = queue.parent()) {
      rerank(queue.lines);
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
