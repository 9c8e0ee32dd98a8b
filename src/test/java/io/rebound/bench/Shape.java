package io.rebound.bench;

import java.util.List;
import java.util.Set;

/**
 * A cluster and the work on it. Nodes have 32 slots. Unless a trait says otherwise, queues have a
 * minimum-user-limit-percent of 1 and no user cap, every application always wants more, and a tenth
 * of the containers finish between two heartbeats of their node.
 */
record Shape(
    String name, int nodes, int parents, int leaves, int apps, int users, Set<Trait> traits) {
  static final int SLOTS_PER_NODE = 32;

  enum Trait {
    /** The users' caps add up to half the cluster, and nothing finishes. */
    CAPPED,
    /** One application wants a host that is not there, and the others want nothing. */
    IDLE,
    /** Every application prefers ten hosts of its own choice. */
    HOSTS,
    /** The first parent borrows in every fifth round, and gives back only what is preempted. */
    PREEMPTION,
    /** Before every hundredth heartbeat a node changes size, which moves every limit. */
    ELASTIC,
    /** A partition with GPUs, containers of 1, 2 and 4 GB, and hosts in a quarter of the asks. */
    VARIED
  }

  static final List<Shape> ALL =
      List.of(
          of("small", 200, 2, 20, 200, 50),
          of("large", 2_000, 10, 200, 2_000, 500),
          of("crowded", 1_000, 1, 1, 2_000, 500),
          of("held", 1_000, 1, 1, 2_000, 500, Trait.CAPPED),
          of("quiet", 1_000, 1, 1, 5_001, 500, Trait.IDLE),
          of("quiet-50", 1_000, 1, 1, 51, 50, Trait.IDLE),
          of("preemption", 2_000, 10, 200, 2_000, 500, Trait.PREEMPTION),
          of("hosts", 2_000, 10, 200, 2_000, 500, Trait.HOSTS),
          of("elastic", 2_000, 10, 200, 2_000, 500, Trait.ELASTIC),
          of("mixed", 2_000, 10, 200, 2_000, 500, Trait.VARIED, Trait.PREEMPTION),
          of("huge", 20_000, 100, 2_000, 20_000, 5_000));

  static Shape of(
      String name, int nodes, int parents, int leaves, int apps, int users, Trait... traits) {
    return new Shape(name, nodes, parents, leaves, apps, users, Set.of(traits));
  }

  static Shape named(String name) {
    return ALL.stream()
        .filter(shape -> shape.name.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("No shape is called " + name));
  }

  /** The same nodes and work, all in one application. */
  Shape withOneApplication() {
    return new Shape(name, nodes, 1, 1, 1, 1, traits);
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** Where nothing can be placed, the cost is counted per heartbeat and not per container. */
  boolean places() {
    return !has(Trait.CAPPED) && !has(Trait.IDLE);
  }

  int slots() {
    return nodes * SLOTS_PER_NODE;
  }

  /** The part of the cluster that a scheduler must keep in use for its figures to count. */
  double leastUse() {
    if (has(Trait.IDLE)) {
      return 0;
    }
    if (has(Trait.CAPPED)) {
      return 0.48;
    }
    // Room stays empty for a while around kills and reservations.
    return has(Trait.PREEMPTION) || has(Trait.VARIED) ? 0.8 : 0.98;
  }

  int heapGb() {
    return nodes > 5_000 ? 8 : 3;
  }

  String parentPath(int parent) {
    return "root.p" + parent;
  }

  String leafPath(int leaf) {
    return parentPath(leaf % parents) + ".q" + leaf;
  }
}
