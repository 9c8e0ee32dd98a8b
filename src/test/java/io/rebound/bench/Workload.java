package io.rebound.bench;

import io.rebound.bench.Job.News;
import io.rebound.bench.Shape.Trait;
import io.rebound.testing.Ask;
import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;

/** A shape's applications and the rounds of heartbeats that keep them going. It is seeded. */
final class Workload {
  /** The scheduler is handed this many heartbeats at a time. */
  private static final int BATCH = 50;

  /**
   * Each completion searches the containers that its master has yet to collect. A master that has
   * the cluster to itself collects after this many heartbeats, or that search is all one measures.
   */
  private static final int LONE_MASTERS_BATCH = 8;

  private static final int HOSTS_PER_ASK = 10;
  private static final int HEARTBEATS_PER_RESIZE = 100;
  private static final int LEAST_ROUNDS_BETWEEN_PAUSES = 5;

  /** A pause calls every warning off, so however fast rounds are, a kill needs this long. */
  private static final long LEAST_NANOS_BETWEEN_PAUSES = TimeUnit.SECONDS.toNanos(3);

  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final MockCluster cluster;
  private final Shape shape;
  private final boolean placesInBackground;
  private final List<MockNode> nodes;
  private final List<Job> jobs = new ArrayList<>();
  private final Set<ApplicationId> borrowers = new HashSet<>();
  private final Random random = new Random(1);
  private int rounds;

  /** The latest round in which only the borrowers asked. */
  private int pausedRound = -LEAST_ROUNDS_BETWEEN_PAUSES;

  private long pausedAtNanos = System.nanoTime() - LEAST_NANOS_BETWEEN_PAUSES;

  Workload(MockCluster cluster, Shape shape, boolean placesInBackground) {
    this.cluster = cluster;
    this.shape = shape;
    this.placesInBackground = placesInBackground;
    this.nodes = cluster.nodes();
    for (int i = 0; i < shape.apps(); i++) {
      submit(i);
    }
  }

  /** Runs rounds in which nothing finishes, until the cluster is as full as it will get. */
  void fill() {
    long lastPlacement = System.nanoTime();
    mastersHeartbeat();
    while (true) {
      nodesHeartbeat(nodes, false);
      if (mastersHeartbeat().stream().anyMatch(news -> news.placed() > 0)) {
        lastPlacement = System.nanoTime();
      } else if (use() >= shape.leastUse()) {
        return;
      } else if (System.nanoTime() - lastPlacement > PATIENCE_NANOS) {
        throw new IllegalStateException("Placed only %.1f%% of the cluster".formatted(100 * use()));
      }
    }
  }

  /** A heartbeat from every node, then from every master. */
  List<News> round() {
    beginRound();
    List<News> news = new ArrayList<>();
    int step = jobs.size() == 1 ? LONE_MASTERS_BATCH : nodes.size();
    for (int first = 0; first < nodes.size(); first += step) {
      nodesHeartbeat(nodes.subList(first, Math.min(first + step, nodes.size())), shape.places());
      if (placesInBackground) {
        awaitRefill();
      }
      news.addAll(mastersHeartbeat());
    }
    return news;
  }

  /** A round in which the masters call from other threads, while the nodes' heartbeats go on. */
  List<News> concurrentRound(Executor masters) {
    beginRound();
    List<CompletableFuture<News>> calls =
        jobs.stream()
            .map(job -> CompletableFuture.supplyAsync(() -> heartbeat(job), masters))
            .toList();
    nodesHeartbeat(nodes, shape.places());
    List<News> news = calls.stream().map(CompletableFuture::join).toList();
    cluster.drain();
    return news;
  }

  /** The part of the cluster that the masters hold. */
  double use() {
    return jobs.stream().mapToInt(Job::slots).sum() / (double) shape.slots();
  }

  private void beginRound() {
    rounds++;
    if (rounds - pausedRound >= LEAST_ROUNDS_BETWEEN_PAUSES
        && System.nanoTime() - pausedAtNanos >= LEAST_NANOS_BETWEEN_PAUSES) {
      pausedRound = rounds;
      pausedAtNanos = System.nanoTime();
    }
  }

  private void submit(int number) {
    int leaf = number % shape.leaves();
    var app = cluster.submit("user" + number % shape.users(), shape.leafPath(leaf));
    boolean idle = shape.has(Trait.IDLE) && number < shape.apps() - 1;
    int appetite = idle ? 0 : Math.max(1_000, 2 * shape.slots() / shape.apps());
    jobs.add(new Job(app, ask(number / shape.leaves()), appetite));
    if (shape.has(Trait.PREEMPTION) && leaf % shape.parents() == 0) {
      borrowers.add(app.id());
    }
  }

  private Ask ask(int numberInLeaf) {
    Ask ask = Ask.containers(1);
    boolean varied = shape.has(Trait.VARIED);
    if (shape.has(Trait.IDLE)) {
      return ask.onHost(MockCluster.ABSENT_HOST).strictly();
    }
    if (varied && numberInLeaf == 0) {
      return ask.gb(4).vcores(4).resource(ClusterSetup.GPU, 1).label(ClusterSetup.GPU_PARTITION);
    }
    if (varied) {
      int size = 1 << random.nextInt(3);
      ask.gb(size).vcores(size);
    }
    if (shape.has(Trait.HOSTS) || (varied && random.nextInt(4) == 0)) {
      random.ints(HOSTS_PER_ASK, 0, nodes.size()).forEach(i -> ask.onHost(nodes.get(i).host()));
    }
    return ask;
  }

  private void nodesHeartbeat(List<MockNode> due, boolean finishing) {
    for (int i = 0; i < due.size(); i++) {
      if (finishing) {
        finishATenth(due.get(i));
      }
      if (finishing && shape.has(Trait.ELASTIC) && i % HEARTBEATS_PER_RESIZE == 0) {
        due.get(i).resize(Shape.SLOTS_PER_NODE - rounds % 2);
      }
      due.get(i).sendHeartbeat();
      if (i % BATCH == BATCH - 1) {
        cluster.drain();
      }
    }
    cluster.drain();
  }

  private void finishATenth(MockNode node) {
    for (Container container : node.containers()) {
      if (random.nextInt(10) == 0
          && !borrowers.contains(container.getId().getApplicationAttemptId().getApplicationId())) {
        node.finish(container.getId(), 0);
      }
    }
  }

  private List<News> mastersHeartbeat() {
    List<News> news = jobs.stream().map(this::heartbeat).toList();
    cluster.drain();
    return news;
  }

  private News heartbeat(Job job) {
    boolean othersPause = !borrowers.isEmpty() && rounds == pausedRound;
    return job.heartbeat(!othersPause || borrowers.contains(job.app().id()));
  }

  private void awaitRefill() {
    long start = System.nanoTime();
    while (nodes.stream().mapToInt(MockNode::slots).sum() < shape.leastUse() * shape.slots()
        && System.nanoTime() - start < PATIENCE_NANOS) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
  }
}
