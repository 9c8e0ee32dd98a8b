package io.rebound.yarn;

import io.rebound.testing.MockCluster;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;

/**
 * Threads that each repeat one kind of step against a cluster. While it is open the scheduler has
 * its own event thread, as in a real ResourceManager, so its events race with everyone's calls.
 */
final class Crowd implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** The steps that are still under way when {@link #awaitSteps} returns. */
  private static final int HEAD_START = 10;

  /** Steps are handed out in equal numbers, so that a cheap kind does not crowd out the others. */
  private record Member(Semaphore allowed, Semaphore done) {}

  private final MockCluster cluster;
  private final List<Member> members = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(Crowd::daemon);
  private final ExecutorService events = Executors.newSingleThreadExecutor(Crowd::daemon);
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();

  private final Map<String, Integer> successes = new ConcurrentHashMap<>();

  private volatile boolean open = true;

  Crowd(MockCluster cluster) {
    this.cluster = cluster;
    cluster.forgiveHadoop(thrown -> !cameFromRebound(thrown));
    cluster.deliverWith(
        due -> {
          ResourceScheduler scheduler = cluster.scheduler();
          due.forEach(event -> events.execute(() -> handle(scheduler, event)));
        });
  }

  void add(String name, Consumer<Random> step) {
    Member member = new Member(new Semaphore(HEAD_START), new Semaphore(0));
    members.add(member);
    Random random = new Random(name.hashCode());
    threads.execute(
        () -> {
          Thread.currentThread().setName(name);
          for (member.allowed().acquireUninterruptibly();
              open;
              member.allowed().acquireUninterruptibly()) {
            successes.merge(name, succeeds(() -> step.accept(random)) ? 1 : 0, Integer::sum);
            member.done().release();
          }
        });
  }

  /** Lets everyone take this many more steps. */
  void awaitSteps(int steps) throws InterruptedException {
    members.forEach(member -> member.allowed().release(steps));
    for (Member member : members) {
      checkNotStuck(member.done().tryAcquire(steps, PATIENCE.toSeconds(), TimeUnit.SECONDS));
    }
    throwFailures();
  }

  /** How many steps of each member have gone through. */
  Map<String, Integer> successes() {
    return successes;
  }

  /** Replaces the ResourceManager under the calls that are in flight. */
  void failOver() throws Exception {
    synchronized (cluster) {
      awaitEvents();
      cluster.stop().start();
    }
  }

  /** Stops everyone, and leaves the cluster with all of its events handled. */
  @Override
  public void close() throws Exception {
    open = false;
    members.forEach(member -> member.allowed().release());
    threads.shutdown();
    checkNotStuck(threads.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS));
    events.shutdown();
    checkNotStuck(events.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS));
    cluster.deliverWith(due -> due.forEach(cluster.scheduler()::handle)).drain();
    throwFailures();
  }

  private void awaitEvents() throws Exception {
    events.submit(() -> {}).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  private void handle(ResourceScheduler scheduler, SchedulerEvent event) {
    try {
      scheduler.handle(event);
    } catch (RuntimeException | Error e) {
      failures.add(e);
    }
  }

  /**
   * A call may be refused, and Hadoop itself may throw when a kill or a failover cuts one off. It
   * is a fault if an unchecked exception came out of Rebound.
   */
  private boolean succeeds(Runnable step) {
    try {
      step.run();
      return true;
    } catch (RuntimeException e) {
      if (ExceptionUtils.getRootCause(e) instanceof RuntimeException cause
          && cameFromRebound(cause)) {
        failures.add(e);
      }
    } catch (Error e) {
      failures.add(e);
    }
    return false;
  }

  private static boolean cameFromRebound(Throwable thrown) {
    return Arrays.stream(thrown.getStackTrace())
        .map(StackTraceElement::getClassName)
        .anyMatch(name -> name.matches("io\\.rebound\\.(?!testing|yarn\\.(Crowd|StressTest)).*"));
  }

  private void throwFailures() {
    Throwable first = failures.poll();
    if (first != null) {
      AssertionError all = new AssertionError(first.toString(), first);
      failures.stream().limit(5).forEach(all::addSuppressed);
      failures.clear();
      throw all;
    }
  }

  private static void checkNotStuck(boolean inTime) {
    if (!inTime) {
      throw new AssertionError(
          "Stuck: "
              + Arrays.toString(ManagementFactory.getThreadMXBean().dumpAllThreads(true, true)));
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    return thread;
  }
}
