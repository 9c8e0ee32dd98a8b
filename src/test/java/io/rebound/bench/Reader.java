package io.rebound.bench;

import io.rebound.testing.MockCluster;
import java.io.IOException;

/** Something that polls the scheduler from a thread of its own while it is being measured. */
enum Reader {
  /** What {@code yarn top} asks of the scheduler. */
  QUEUES {
    @Override
    void poll(MockCluster cluster) throws IOException {
      cluster.scheduler().getQueueInfo("root", true, true);
    }
  };

  /** Runs before the cluster starts, to turn on whatever the reader needs. */
  void prepare(MockCluster cluster) {}

  /** Reads once. An exception fails the run. */
  abstract void poll(MockCluster cluster) throws Exception;
}
