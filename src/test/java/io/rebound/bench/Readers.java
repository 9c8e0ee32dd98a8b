package io.rebound.bench;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Ten people who each fetch, once a second and over HTTP, the queue tree with its users, the first
 * page of applications, and the explanation of one application.
 */
final class Readers implements Extra {
  private static final int READERS = 10;
  private static final long PERIOD_MILLIS = 1_000;

  private final MockCluster cluster;
  private final Map<String, List<Double>> millis = new ConcurrentHashMap<>();

  Readers(MockCluster cluster) {
    this.cluster = cluster.withWebApp();
  }

  @Override
  public void rehearse() {
    poll(cluster.apps());
    millis.clear();
  }

  @Override
  public <T> T during(Callable<T> work) throws Exception {
    CountDownLatch done = new CountDownLatch(1);
    List<FutureTask<Integer>> readers =
        IntStream.range(0, READERS).mapToObj(i -> new FutureTask<>(() -> read(i, done))).toList();
    readers.forEach(reader -> new Thread(reader, "reader").start());
    try {
      return work.call();
    } finally {
      done.countDown();
      for (FutureTask<Integer> reader : readers) {
        reader.get();
      }
    }
  }

  @Override
  public Map<String, List<Double>> answerMillis() {
    return millis;
  }

  private int read(int reader, CountDownLatch done) throws InterruptedException {
    List<MockApp> apps = cluster.apps();
    long due = System.currentTimeMillis() + reader * PERIOD_MILLIS / READERS;
    while (!done.await(due - System.currentTimeMillis(), TimeUnit.MILLISECONDS)) {
      poll(apps);
      due += PERIOD_MILLIS;
    }
    return reader;
  }

  private void poll(List<MockApp> apps) {
    MockApp app = apps.get(ThreadLocalRandom.current().nextInt(apps.size()));
    fetch("the queue tree", "queues");
    fetch("a page of applications", "apps");
    fetch("one explanation", "apps/" + app.id() + "/why");
  }

  /** Any status but success throws, and so fails the run. */
  private void fetch(String what, String route) {
    URI address = cluster.webAddress().resolve("/ws/v1/rebound/" + route);
    long start = System.nanoTime();
    try (InputStream body = address.toURL().openStream()) {
      body.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    millis
        .computeIfAbsent(what, key -> new CopyOnWriteArrayList<>())
        .add((System.nanoTime() - start) / 1e6);
  }
}
