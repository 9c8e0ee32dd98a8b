package io.rebound.stories;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.MiniCluster;
import io.rebound.testing.mini.Figures;
import io.rebound.testing.mini.SleepingJob;
import io.rebound.testing.mini.Wait;
import io.rebound.testing.mini.WordCount;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.QueueStatistics;
import org.apache.hadoop.yarn.client.cli.ApplicationCLI;
import org.apache.hadoop.yarn.client.cli.QueueCLI;
import org.apache.hadoop.yarn.client.cli.YarnCLI;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.After;
import org.junit.AfterClass;
import org.junit.BeforeClass;
import org.junit.Test;

/**
 * A 32 GB cluster with a 50% {a1 50%, a2 50%}, b 20% {b1 60%, b2 40%} and c 30% {c1 75%, c2 25%}.
 * Figures are written as usedCapacity, utilization and absoluteUsedCapacity.
 */
public class QueueStoriesTest {
  private static final Map<String, Integer> CAPACITIES =
      new TreeMap<>(
          Map.of(
              "root.a", 50,
              "root.a.a1", 50,
              "root.a.a2", 50,
              "root.b", 20,
              "root.b.b1", 60,
              "root.b.b2", 40,
              "root.c", 30,
              "root.c.c1", 75,
              "root.c.c2", 25));
  private static final List<String> QUEUES =
      Stream.concat(Stream.of("root"), CAPACITIES.keySet().stream()).toList();

  private static MiniCluster cluster;

  @BeforeClass
  public static void start() throws Exception {
    cluster = new MiniCluster("queues");
    CAPACITIES.forEach(cluster.queues()::queue);
    cluster
        .queues()
        .set("root.a.a2.state", "STOPPED")
        .set("root.b.b2.maximum-applications", 1)
        .set("root.acl_submit_applications", "ana")
        .set("root.acl_administer_queue", System.getProperty("user.name"))
        .set("root.c.c1.acl_submit_applications", "*");
    cluster.site(YarnConfiguration.YARN_ACL_ENABLE, true).start(2, 16);
  }

  @AfterClass
  public static void stop() throws Exception {
    cluster.close();
  }

  @After
  public void everyFigureReturnsToZero() throws Exception {
    cluster.finishJobs();
    Wait.untilEquals("figures", Map.of(), QueueStoriesTest::figuresAboveZero);
    Wait.untilEquals("counts", List.of(), QueueStoriesTest::countsAboveZero);
    Wait.untilEquals(
        "MB available",
        32 * 1024L,
        () -> queue("root").getQueueStatistics().getAvailableMemoryMB());
  }

  @Test
  public void fourGigabytesInA1() throws Exception {
    runFourGigabytesIn("a1");
    assertEquals(
        Map.of(
            "root.a.a1", "25.0 50.0 12.5",
            "root.a", "12.5 25.0 12.5",
            "root", "12.5 12.5 12.5"),
        figuresAboveZero());
  }

  @Test
  public void fourGigabytesInB1() throws Exception {
    runFourGigabytesIn("b1");
    assertEquals(
        Map.of(
            "root.b.b1", "62.5 104.2 12.5",
            "root.b", "12.5 62.5 12.5",
            "root", "12.5 12.5 12.5"),
        figuresAboveZero());
  }

  @Test
  public void fourGigabytesInC1() throws Exception {
    runFourGigabytesIn("c1");
    assertEquals(
        Map.of(
            "root.c.c1", "41.7 55.6 12.5",
            "root.c", "12.5 41.7 12.5",
            "root", "12.5 12.5 12.5"),
        figuresAboveZero());
  }

  @Test
  public void aMapReduceJobSucceeds() throws Exception {
    long before = queue("c1").getQueueStatistics().getNumAppsCompleted();

    assertEquals(
        WordCount.COUNTS, WordCount.run(cluster.conf(), "c1", cluster.directory().resolve("job")));

    Wait.untilEquals(
        "completed", before + 1, () -> queue("c1").getQueueStatistics().getNumAppsCompleted());
  }

  @Test
  public void yarnQueueShowsUseAsStockDoes() throws Exception {
    runFourGigabytesIn("b1");

    assertPrints(
        yarn(new QueueCLI(), "-status", "b1"),
        "Queue Name : b1",
        "Queue Path : root.b.b1",
        "State : RUNNING",
        "Capacity : 60.00%",
        "Current Capacity : 104.17%",
        "Maximum Capacity : 100.00%");
    assertPrints(
        yarn(new QueueCLI(), "-list", "all"),
        "| 9 queues were found |",
        "| b1 | root.b.b1 | RUNNING | 60.00% | 104.17% | 100.00% | -1.00 | 2147483647 |",
        "| c2 | root.c.c2 | RUNNING | 25.00% | .00% | 100.00% | -1.00 | 2147483647 |");
  }

  @Test
  public void yarnApplicationShowsMovesAndKillsAJob() throws Exception {
    SleepingJob job = runFourGigabytesIn("a1");
    String id = job.id().toString();

    assertTrue(application("-list").stream().anyMatch(line -> line.startsWith(id + " ana's job")));
    assertPrints(application("-status", id), "User : ana", "Queue : root.a.a1", "State : RUNNING");

    application("-appId", id, "-changeQueue", "c1");
    assertPrints(application("-status", id), "Queue : root.c.c1");
    assertEquals(List.of("root", "root.c", "root.c.c1"), List.copyOf(figuresAboveZero().keySet()));

    job.close();
    application("-kill", id);
    // YARN does not hold the client until an unmanaged application has ended.
    Wait.until("it is killed", () -> application("-status", id).contains("State : KILLED"));
    Wait.untilEquals("processes", 0, () -> cluster.running(job));
  }

  @Test
  public void theClientIsToldWhyASubmissionIsRefused() throws Exception {
    cluster.client().submit("ana", "b2");

    assertRefused("ana", "nowhere", "unknown queue: nowhere");
    assertRefused("ana", "b", "root.b is a parent");
    assertRefused("ana", "a2", "root.a.a2 is STOPPED");
    assertRefused("ana", "b2", "root.b.b2.maximum-applications");
    assertRefused("bo", "a1", "User bo does not have permission to submit");
  }

  @Test
  public void theResourceManagersPagesAreServed() throws Exception {
    SleepingJob job = runFourGigabytesIn("a1");

    try (InputStream page = cluster.webAddress().resolve("/cluster/apps").toURL().openStream()) {
      assertTrue(new String(page.readAllBytes(), UTF_8).contains(job.id().toString()));
    }
  }

  private static SleepingJob runFourGigabytesIn(String queue) throws Exception {
    SleepingJob job = cluster.client().submit("ana", queue).ask(4);
    Wait.untilEquals("processes", 4, () -> cluster.running(job));
    // The job has to give back any container that crossed its last ask on the wire.
    job.stopAsking().stopAsking();
    assertEquals(4, cluster.client().containers(job));
    return job;
  }

  private static Map<String, String> figuresAboveZero() {
    Map<String, String> figures = new TreeMap<>();
    QUEUES.forEach(path -> figures.put(path, Figures.of(cluster.scheduler(), path).toString()));
    figures.values().removeIf(each -> each.matches("(-|0.0) 0.0 0.0"));
    return figures;
  }

  private static List<String> countsAboveZero() throws Exception {
    List<String> found = new ArrayList<>();
    for (String path : QUEUES) {
      QueueInfo queue = queue(path);
      QueueStatistics counts = queue.getQueueStatistics();
      Map.<String, Number>of(
              "current capacity", queue.getCurrentCapacity(),
              "allocated MB", counts.getAllocatedMemoryMB(),
              "allocated vcores", counts.getAllocatedVCores(),
              "allocated containers", counts.getAllocatedContainers(),
              "pending MB", counts.getPendingMemoryMB(),
              "pending containers", counts.getPendingContainers(),
              "reserved MB", counts.getReservedMemoryMB(),
              "running applications", counts.getNumAppsRunning(),
              "pending applications", counts.getNumAppsPending(),
              "active users", counts.getNumActiveUsers())
          .forEach(
              (name, count) -> {
                if (count.doubleValue() != 0) {
                  found.add(path + " " + name + " " + count);
                }
              });
    }
    return found;
  }

  private static QueueInfo queue(String name) throws Exception {
    return cluster.client().yarn().getQueueInfo(name);
  }

  private static List<String> application(String... options) throws Exception {
    return yarn(
        new ApplicationCLI(),
        Stream.concat(Stream.of("application"), Stream.of(options)).toArray(String[]::new));
  }

  /** The lines that a command prints, with single spaces. */
  private static List<String> yarn(YarnCLI command, String... arguments) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(printed, true, UTF_8);
    command.setSysOutPrintStream(out);
    command.setSysErrPrintStream(out);
    command.setConf(cluster.conf());
    try {
      int exitCode = command.run(arguments);
      assertEquals(printed.toString(UTF_8), 0, exitCode);
    } finally {
      command.stop();
    }
    return printed
        .toString(UTF_8)
        .lines()
        .map(line -> line.strip().replaceAll("\\s+", " "))
        .toList();
  }

  private static void assertRefused(String user, String queue, String reason) {
    Exception refusal = assertThrows(Exception.class, () -> cluster.client().submit(user, queue));
    String told = ExceptionUtils.getRootCauseMessage(refusal);
    assertTrue(told, told.contains(reason));
  }

  private static void assertPrints(List<String> printed, String... lines) {
    for (String line : lines) {
      assertTrue(line + " is not in " + printed, printed.contains(line));
    }
  }
}
