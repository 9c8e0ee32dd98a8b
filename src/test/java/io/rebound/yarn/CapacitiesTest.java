package io.rebound.yarn;

import static java.util.Objects.requireNonNull;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import io.rebound.testing.Ask;
import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import io.rebound.testing.QueueFile;
import io.rebound.testing.Refusal;
import java.util.List;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.Rule;
import org.junit.Test;

/** Capacities and container sizes in every resource, as nodes come and go. */
public class CapacitiesTest {
  private static final String GPU = "yarn.io/gpu";

  @Rule public final MockCluster cluster = new MockCluster();
  private final QueueFile file = cluster.queues();

  @Test
  public void weightsFollowTheCluster() {
    file.queue("root.a", "1w").queue("root.b", "3w");
    cluster.start().addNode(8);
    cluster.submit("ana", "a").ask(99);
    assertEquals(List.of(2), cluster.settle().slotsByApp());

    cluster.addNode(16);
    assertEquals(List.of(6), cluster.settle().slotsByApp());
  }

  @Test
  public void amountsShrinkWithASmallClusterAndStopGrowingAtWhatIsWritten() {
    file.queue("root.a", "[memory=4096,vcores=4]").queue("root.b", "[memory=12288,vcores=12]");
    cluster.start();
    cluster.submit("ana", "a").ask(99);
    cluster.addNode(8);
    assertEquals(List.of(2), cluster.settle().slotsByApp());

    MockNode large = cluster.addNode(32);
    assertEquals(List.of(4), cluster.settle().slotsByApp());
    large.lose();
    assertEquals(MockCluster.slots(2), guarantee("a"));
  }

  @Test
  public void aVectorFollowsEachResourceByItsOwnRule() {
    file.dominantResources().set("legacy-queue-mode.enabled", false);
    file.queue("root.a", "[memory=4096,vcores=25%]")
        .queue("root.b", "[memory=50%,vcores=1w]")
        .queue("root.c", "2w");
    MockNode node = cluster.start().addNode(12);
    assertEquals(
        List.of(
            Resource.newInstance(4096, 3),
            Resource.newInstance(4096, 3),
            Resource.newInstance(4096, 6)),
        List.of(guarantee("a"), guarantee("b"), guarantee("c")));

    node.resize(24);
    assertEquals(
        List.of(
            Resource.newInstance(4096, 6),
            Resource.newInstance(10_240, 6),
            Resource.newInstance(10_240, 12)),
        List.of(guarantee("a"), guarantee("b"), guarantee("c")));
  }

  @Test
  public void aShareOfAnAmountTakesApplicationsBeforeAnyNodeHasJoined() {
    file.set("legacy-queue-mode.enabled", false)
        .queue("root.a", "[memory=8192,vcores=8]")
        .queue("root.a.x", 50);
    cluster.start().submit("ana", "x").ask(99);
    cluster.addNode(16);

    assertEquals(List.of(4), cluster.settle().slotsByApp());
  }

  @Test
  public void vcoresBindOnlyUnderTheDominantCalculator() {
    file.queue("root.a", 100);
    cluster.start().addNode(8);
    MockApp app = cluster.submit("ana", "a").ask(Ask.containers(99).vcores(4));
    assertEquals(List.of(8), cluster.settle().slotsByApp());

    app.kill();
    cluster.settle().forget(app);
    file.dominantResources();
    cluster.restart().submit("ana", "a").ask(Ask.containers(99).vcores(4));
    assertEquals(List.of(2), cluster.settle().slotsByApp());
  }

  @Test
  public void gpusGoToNodesThatHaveThemUpToTheQueuesMaximum() {
    file.dominantResources().queue("root.a", 25).queue("root.b", 75);
    file.set("user-limit-factor", -1).set("root.a.maximum-capacity", 50);
    MockNode withGpus = startWithGpus();
    cluster.submit("ana", "a").ask(Ask.containers(99).resource(GPU, 1));
    assertEquals(List.of(4), cluster.settle().slotsByApp());

    file.set("root.a.maximum-capacity", 100);
    assertEquals(List.of(8), cluster.refreshQueues().settle().slotsByApp());
    assertEquals(8, withGpus.slots());
  }

  @Test
  public void aQueueCanBeKeptFromGpusByItsLargestContainer() {
    file.dominantResources().queue("root.a", 100);
    file.set("root.a.maximum-allocation", "memory-mb=2048,vcores=2,yarn.io/gpu=0");
    startWithGpus();
    MockApp app = cluster.submit("ana", "a").ask(2);

    assertThrows(Refusal.class, () -> app.ask(Ask.containers(1).resource(GPU, 1)));
    assertEquals(List.of(2), cluster.settle().slotsByApp());
  }

  @Test
  public void theLargestContainerOfAQueueCanRiseButNotFall() {
    file.queue("root.a", 100).set("root.a.maximum-allocation-mb", 2048);
    cluster.start().addNode(16);
    MockApp app = cluster.submit("ana", "a");
    assertThrows(Refusal.class, () -> app.ask(Ask.containers(1).gb(3)));
    assertThrows(Refusal.class, () -> cluster.application("bo", "a").masterGb(3).submit());

    file.set("root.a.maximum-allocation-mb", 12_288);
    cluster.site(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_MB, 16_384).refreshQueues();
    app.ask(Ask.containers(1).gb(12));
    assertEquals(List.of(12), cluster.settle().slotsByApp());

    file.set("root.a.maximum-allocation-mb", 4096);
    assertThrows(Refusal.class, cluster::refreshQueues);
  }

  private MockNode startWithGpus() {
    cluster.resourceTypes(GPU).start().addNode(16);
    Resource size = MockCluster.slots(16);
    size.setResourceValue(GPU, 8);
    return cluster.newNode(size, 1).register();
  }

  private Resource guarantee(String queue) {
    return requireNonNull(cluster.queue(queue).getQueueConfigurations().get(""))
        .getEffectiveMinCapacity();
  }
}
