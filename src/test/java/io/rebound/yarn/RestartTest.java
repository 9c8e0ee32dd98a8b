package io.rebound.yarn;

import static io.rebound.testing.Ask.containers;
import static io.rebound.testing.MockCluster.REBOUND;
import static io.rebound.testing.MockCluster.STOCK;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Running work outlives a restart, also one that switches to Rebound or back to stock. */
@RunWith(Parameterized.class)
public class RestartTest extends AuditedStory {
  private static final List<String> FIGURES =
      List.of(
          "AllocatedMB",
          "AllocatedVCores",
          "AllocatedContainers",
          "PendingMB",
          "PendingContainers",
          "AppsRunning",
          "AppsPending");

  @Parameterized.Parameter(0)
  public String before;

  @Parameterized.Parameter(1)
  public String after;

  @Parameterized.Parameters(name = "{0} to {1}")
  public static List<String[]> switches() {
    return List.of(
        new String[] {REBOUND, REBOUND},
        new String[] {STOCK, REBOUND},
        new String[] {REBOUND, STOCK});
  }

  @Before
  public void queues() {
    twoHalves();
    cluster.scheduler(before);
  }

  @Test
  public void everyQueueAndUserHasTheFiguresThatItHadAndJobsFinish() {
    cluster.queues().set("user-metrics.enable", true);
    cluster.start().addNodes(2, 10);
    cluster.application("ana", "a").masterGb(2).submit().ask(4);
    cluster.application("bo", "a").masterGb(1).submit().ask(containers(2).gb(2));
    MockApp moved = cluster.application("cy", "a").masterGb(1).submit().ask(8);
    cluster.settle();
    moved.ask(5).moveTo("b");
    String[] sources = {
      "", ",q1=a", ",q1=b", ",user=ana", ",q1=a,user=ana", ",q1=a,user=bo", ",q1=b,user=cy"
    };
    Map<String, Long> figures = figures(sources);

    cluster.restartWith(after);
    assertEquals(figures, figures(sources));
    assertEquals(Map.of("ana", 6, "bo", 5, "cy", 9), cluster.slotsByUser());
    assertEquals(3072, metric("QueueMetrics,q0=root,q1=a", "UsedAMResourceMB"));
    assertEquals(1.1, cluster.queue("a").getCurrentCapacity(), 1e-6);
    assertBooksAgree();

    cluster.apps().get(0).succeed();
    assertEquals(List.of(0, 5, 14), cluster.settle().slotsByApp());
    cluster.apps().get(1).succeed();
    moved.succeed();
    cluster.settle();
    cluster.apps().forEach(app -> assertEquals(YarnApplicationState.FINISHED, app.state()));
    assertLoad("root", 0, 0, 0);
  }

  @Test
  public void createdQueuesComeBackWithTheirApplications() {
    cluster
        .queues()
        .set("root.a.auto-create-child-queue.enabled", true)
        .set("root.a.leaf-queue-template.capacity", 50)
        .set("root.b.auto-queue-creation-v2.enabled", true)
        .set("queue-mappings", "u:ana:root.a.%user,u:bo:root.b.%user");
    cluster.start().addNode(20);
    running("ana", "default", 2);
    running("bo", "default", 3);
    running("cy", "root.b.team.cy", 4);

    cluster.restartWith(after);
    assertLoad("root.a.ana", 2, 0, 0);
    assertLoad("root.b.bo", 3, 0, 0);
    assertLoad("root.b.team.cy", 4, 0, 0);
    assertEquals(0.5, cluster.queue("root.a.ana").getCapacity(), 1e-6);
    cluster.apps().forEach(app -> app.ask(1));
    assertEquals(List.of(3, 4, 5), cluster.settle().slotsByApp());
  }

  @Test
  public void aNodeThatReportsBackLateBringsItsContainers() {
    MockNode first = cluster.start().addNode(4);
    MockApp app = cluster.application("ana", "a").masterGb(1).submit().ask(7);
    cluster.settle();
    MockNode second = cluster.addNode(4);
    assertEquals(List.of(8), cluster.settle().slotsByApp());

    cluster.scheduler(after).stop().start();
    second.register();
    cluster.settle();
    assertLoad("a", 4, 0, 0);
    first.register();
    app.ask(1);
    cluster.settle();
    assertLoad("a", 8, 1, 0);
    assertEquals(List.of(), app.completed());
  }

  @Test
  public void anApplicationWhoseQueueIsGoneOrHasBecomeAParentIsKilled() {
    cluster.queues().queue("root.b", 25).queue("root.c", 25);
    cluster.start().addNode(12);
    Stream.of("a", "b", "c").forEach(queue -> running("ana", queue, 2));
    cluster.queues().removeQueue("root.c").queue("root.b", 50).queue("root.b.b1", 100);

    cluster.restartWith(after).settle();
    assertEquals(
        List.of(
            YarnApplicationState.RUNNING, YarnApplicationState.KILLED, YarnApplicationState.KILLED),
        cluster.apps().stream().map(MockApp::state).toList());
    String why = cluster.apps().get(2).report().getDiagnostics();
    assertTrue(why, why.contains("no longer exists"));
    assertEquals(2, cluster.nodes().get(0).containers().size());
    assertLoad("root", 2, 0, 0);
  }

  private static Map<String, Long> figures(String... sources) {
    Map<String, Long> figures = new TreeMap<>();
    for (String source : sources) {
      FIGURES.forEach(
          name -> figures.put(source + " " + name, metric("QueueMetrics,q0=root" + source, name)));
    }
    return figures;
  }
}
