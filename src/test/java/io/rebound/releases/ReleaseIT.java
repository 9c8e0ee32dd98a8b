package io.rebound.releases;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.mini.SleepingJob;
import io.rebound.testing.mini.WordCount;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.junit.After;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.AfterParam;
import org.junit.runners.Parameterized.BeforeParam;
import org.junit.runners.Parameterized.Parameter;
import org.junit.runners.Parameterized.Parameters;

/** One jar, three releases: each runs from its own jars, in JVMs of its own. */
@RunWith(Parameterized.class)
public class ReleaseIT {
  private static Installation hadoop;

  @Parameter public String release;

  @Parameters(name = "{0}")
  public static List<String> releases() {
    return Releases.HADOOP;
  }

  @BeforeParam
  public static void install(String release) throws Exception {
    hadoop = new Installation(release, release);
    hadoop.start();
  }

  @AfterParam
  public static void remove() {
    hadoop.close();
  }

  @After
  public void theClusterEmptiesAndItsBooksAgree() throws Exception {
    hadoop.client().finishJobs();
    hadoop.awaitEmpty();
  }

  @Test
  public void mapReduceRuns() throws Exception {
    String printed =
        hadoop.run(
            "word-count",
            hadoop
                .daemons()
                .client(
                    List.of(directoryWithOnly(WordCount.class)),
                    WordCount.class.getName(),
                    "etl",
                    hadoop.home().resolve("job").toString()));

    assertEquals(
        WordCount.COUNTS, printed.lines().filter(line -> line.matches("\\w+\t\\d+")).toList());
    List<ApplicationReport> jobs = hadoop.client().yarn().getApplications(Set.of("MAPREDUCE"));
    assertEquals(List.of("root.etl"), jobs.stream().map(ApplicationReport::getQueue).toList());
  }

  @Test
  public void theCommandSaysWhyAJobWaits() throws Exception {
    SleepingJob job = hadoop.client().submit("ana", "adhoc").ask(6);
    hadoop.daemons().await("containers", 4, job::held);

    String printed = hadoop.yarnJar("why", job.id().toString());

    assertTrue(printed, printed.contains("runs 4 of the 6 containers"));
    assertTrue(printed, printed.contains("root.adhoc.user-limit-factor"));
  }

  @Test
  public void theCommandTellsItsVersionAndChecksAFile() throws Exception {
    assertEquals("rebound " + Releases.packagedVersion(), hadoop.yarnJar("--version").strip());

    Path file = hadoop.daemons().clientConf().resolve("capacity-scheduler.xml");
    String printed = hadoop.yarnJar("check", file.toString());

    assertTrue(printed, printed.contains("adhoc"));
    assertTrue(printed, printed.contains("Rebound starts on this file"));
  }

  @Test
  public void thePageAndTheRoutesAreServed() throws Exception {
    assertServes("/cluster/scheduler", "/rebound/page.js");
    assertServes("/rebound/page.js", "import ");
    assertServes("/ws/v1/rebound/queues", "root.adhoc");
    assertServes("/ws/v1/rebound/nodes", "memoryOfferedMb");
    assertServes("/ws/v1/cluster/scheduler", "capacitySchedulerLeafQueueInfo");
  }

  private static void assertServes(String path, String text) throws Exception {
    String page = hadoop.daemons().read(Installation.MANAGER, path);
    assertTrue(path + " is " + page, page.contains(text));
  }

  private static Path directoryWithOnly(Class<?> type) throws Exception {
    Path directory = hadoop.home().resolve("classes");
    String name = type.getName().replace('.', '/') + ".class";
    Files.createDirectories(directory.resolve(name).getParent());
    try (InputStream bytes = type.getClassLoader().getResourceAsStream(name)) {
      Files.copy(bytes, directory.resolve(name));
    }
    return directory;
  }
}
