package io.rebound.yarn;

import static io.rebound.testing.Ask.containers;
import static org.junit.Assert.assertEquals;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import io.rebound.testing.Submission;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerExpiredSchedulerEvent;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/**
 * Everything that applications and operators do, in random order, with the books checked after
 * each.
 */
@RunWith(Parameterized.class)
public class RandomStoriesTest extends AuditedStory {
  private static final String PREEMPTION = "yarn.resourcemanager.monitor.capacity.preemption.";
  private static final int STEPS = 250;

  private final Random random;

  public RandomStoriesTest(int seed) {
    random = new Random(seed);
  }

  @Parameterized.Parameters(name = "seed {0}")
  public static List<Integer> seeds() {
    return IntStream.range(0, Integer.getInteger("rebound.seeds", 2)).boxed().toList();
  }

  @Test
  public void theBooksAlwaysAgreeAndEndAtZero() {
    twoHalves();
    cluster
        .site(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, true)
        .site(PREEMPTION + "monitoring_interval", 1000)
        .site(PREEMPTION + "max_wait_before_kill", 1000 * random.nextInt(2))
        .site(PREEMPTION + "intra-queue-preemption.enabled", true)
        .site(YarnConfiguration.OPPORTUNISTIC_CONTAINER_ALLOCATION_ENABLED, true)
        .site(YarnConfiguration.RM_AUTO_UPDATE_CONTAINERS, random.nextBoolean())
        .site(YarnConfiguration.RM_AM_MAX_ATTEMPTS, 1000)
        .start()
        .addNodes(3, 8);
    for (int step = 0; step < STEPS; step++) {
      happen();
      assertBooksAgree();
    }
    cluster.apps().forEach(MockApp::kill);
    cluster.settle();
    assertLoad("root", 0, 0, 0);
    for (String figure :
        List.of(
            "AllocatedContainers",
            "PendingContainers",
            "AppsRunning",
            "AppsPending",
            "ActiveApplications")) {
      assertEquals(figure, 0, metric("QueueMetrics,q0=root,q1=a", figure));
      assertEquals(figure, 0, metric("QueueMetrics,q0=root,q1=b", figure));
    }
    cluster.nodes().forEach(node -> assertEquals(node.host(), 0, node.slots()));
  }

  private void happen() {
    List<MockApp> apps =
        cluster.apps().stream().filter(app -> !app.rmApp().isAppInCompletedStates()).toList();
    int dice = random.nextInt(10);
    if (apps.size() < 3) {
      submit();
    } else if (dice < 2) {
      passSeconds(1);
    } else if (dice < 5) {
      happenTo(oneOf(cluster.nodes()));
    } else {
      happenTo(oneOf(apps));
    }
  }

  private void submit() {
    Submission submission = cluster.application(oneOf(List.of("ana", "bo")), anyQueue());
    switch (random.nextInt(3)) {
      case 0 -> submission.masterGb(1);
      case 1 -> submission.masterGb(1).keepContainers();
      default -> {}
    }
    submission.submit().ask(random.nextInt(12));
  }

  private void happenTo(MockNode node) {
    switch (random.nextInt(24)) {
      case 0 -> {
        node.lose();
        node.register();
      }
      case 1 -> {
        node.healthy(false);
        node.healthy(true);
      }
      case 2, 3 ->
          node.resize(
              ResourceOption.newInstance(
                  MockCluster.slots(4 + random.nextInt(8)), random.nextInt(2) - 1));
      case 4 -> cluster.restart();
      default -> node.heartbeat();
    }
  }

  private void happenTo(MockApp app) {
    int dice = random.nextInt(20);
    List<Container> held =
        app.containers().stream()
            .filter(container -> cluster.scheduler().getRMContainer(container.getId()) != null)
            .toList();
    if (dice == 0) {
      app.kill();
    } else if (dice < 3) {
      app.moveTo(anyQueue());
    } else if (app.rmApp().getCurrentAppAttempt().getAppAttemptState()
        != RMAppAttemptState.RUNNING) {
      app.heartbeat();
    } else if (dice == 3 && !app.rmApp().getApplicationSubmissionContext().getUnmanagedAM()) {
      app.crashMaster();
    } else if (dice < 8 || held.isEmpty()) {
      app.ask(containers(1 + random.nextInt(4)).gb(1 + random.nextInt(3)));
    } else {
      happenTo(app, oneOf(held));
    }
  }

  /** YARN may answer a change with an error, as when another is still under way. */
  private void happenTo(MockApp app, Container container) {
    int slots = 1 + random.nextInt(4);
    switch (random.nextInt(8)) {
      case 0 -> app.release(List.of(container));
      case 1 -> cluster.node(container.getNodeId()).finish(container.getId(), 0);
      case 2 -> cluster.send(new ContainerExpiredSchedulerEvent(container.getId(), true));
      case 3, 4 -> send(app, toOtherExecutionType(container));
      default -> send(app, toSize(container, slots));
    }
  }

  private String anyQueue() {
    return oneOf(List.of("a", "b"));
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
