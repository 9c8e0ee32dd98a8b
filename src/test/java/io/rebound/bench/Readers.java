package io.rebound.bench;

import io.rebound.testing.MockCluster;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Keeps readers polling, with a pause of 100 ms after each answer, until it is closed. */
final class Readers implements AutoCloseable {
  private final CountDownLatch closed = new CountDownLatch(1);
  private final List<FutureTask<Reader>> tasks;

  Readers(MockCluster cluster, List<Reader> readers) {
    tasks = readers.stream().map(reader -> new FutureTask<>(() -> poll(cluster, reader))).toList();
    tasks.forEach(task -> new Thread(task, "reader").start());
  }

  @Override
  public void close() throws ExecutionException, InterruptedException {
    closed.countDown();
    for (FutureTask<Reader> task : tasks) {
      task.get();
    }
  }

  private Reader poll(MockCluster cluster, Reader reader) throws Exception {
    do {
      reader.poll(cluster);
    } while (!closed.await(100, TimeUnit.MILLISECONDS));
    return reader;
  }
}
