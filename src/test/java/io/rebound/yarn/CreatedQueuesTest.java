package io.rebound.yarn;

import static org.apache.hadoop.yarn.api.records.YarnApplicationState.RUNNING;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.QueueFile;
import io.rebound.testing.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.ControlledClock;
import org.junit.Rule;
import org.junit.Test;

/** Queue mappings, and the queues that they and their users create. */
public class CreatedQueuesTest {
  private static final String V2 = "root.users.auto-queue-creation-v2.";
  private static final String V1_TEMPLATE = "root.users.leaf-queue-template.";

  @Rule public final MockCluster cluster = new MockCluster();
  private final QueueFile file = cluster.queues().queue("root.default", 50).queue("root.users", 50);

  @Test
  public void mappingsApplyUntilAQueueIsNamedAndChangeWithARefresh() {
    file.queue("root.users.red", 50)
        .queue("root.users.etl", 50)
        .set("queue-mappings", "g:red:%primary_group");
    cluster
        .site("yarn.scheduler.queue-placement-rules.app-name", "nightly:etl")
        .groups("ana", "red")
        .start();

    assertEquals("root.users.red", landing("ana", "default"));
    assertEquals("root.users.etl", landing("ana", "etl"));
    assertEquals("root.default", landing("bo", "default"));
    assertEquals(
        "root.users.etl",
        cluster.application("bo", "default").name("nightly").submit().report().getQueue());

    file.set("queue-mappings-override.enable", true);
    cluster.refreshQueues();
    assertEquals("root.users.red", landing("ana", "etl"));
  }

  @Test
  public void aJsonRuleCanRejectAndSaysWhichItIs() {
    file.set("mapping-rule-format", "json");
    file.set(
        "mapping-rule-json",
        "{\"rules\": [{\"type\": \"user\", \"matches\": \"eve\", \"policy\": \"reject\"}]}");
    cluster.start();

    assertRefused("eve", "default", "rejects it");
    assertEquals("root.default", landing("ana", "default"));
  }

  @Test
  public void v2LeavesShareTheirParentAndFollowTheTemplateOnARefresh() {
    file.set(V2 + "enabled", true)
        .set(V2 + "template.maximum-capacity", 25)
        .set("queue-mappings", "u:%user:root.users.%user");
    cluster.start().addNode(20);
    cluster.submit("ana.lee", "default").ask(99);
    cluster.submit("bo", "root.users.team.bo").ask(99);
    assertEquals(List.of("ana_dot_lee", "team"), children());
    assertEquals(List.of(5, 5), cluster.settle().slotsByApp());

    file.set(V2 + "template.maximum-capacity", 40);
    assertEquals(List.of(8, 8), cluster.refreshQueues().settle().slotsByApp());
  }

  @Test
  public void v2CreationStopsAtItsLimitsAndNamesThem() {
    file.set(V2 + "enabled", true).set(V2 + "max-queues", 1);
    cluster.start();

    assertRefused("ana", "root.users.a.b.c", "maximum-queue-depth");
    assertRefused("ana", "root.users..a", "cannot be the name");
    assertEquals("root.users.ana", landing("ana", "users.ana"));
    assertRefused("bo", "root.users.bo", "max-queues");
    assertEquals(List.of("ana"), children());
  }

  @Test
  public void anyNameThatAUserGivesAQueueIsOnlyAName() {
    file.set(V2 + "enabled", true);
    cluster.start().addNode(20);
    List<String> names = List.of("a,q1=b", "a:b*?", "\"<b>\"", "${x}", "root", "żółw", "a b");
    names.forEach(name -> cluster.submit("ana", "root.users." + name).ask(1));

    assertEquals(names, children());
    assertEquals(Map.of("ana", names.size()), cluster.refreshQueues().settle().slotsByUser());
  }

  @Test
  public void anIdleV2QueueExpiresAndCanBeMadeAgain() {
    file.set(V2 + "enabled", true)
        .set("root.users.kept.auto-queue-creation-v2.queue-auto-removal.enable", false);
    cluster.site(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, true);
    cluster.site(
        YarnConfiguration.RM_SCHEDULER_MONITOR_POLICIES,
        "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy");
    ReboundScheduler scheduler = (ReboundScheduler) cluster.start().scheduler();
    ControlledClock clock = new ControlledClock();
    clock.setTime(0);
    scheduler.setClock(clock);
    cluster.addNode(20);
    cluster.submit("ana", "root.users.busy");
    cluster.submit("bo", "root.users.kept").succeed();
    MockApp gone = cluster.submit("cy", "root.users.team.cy");
    gone.succeed();

    clock.tickSec(299);
    scheduler.update();
    assertEquals(1, cluster.queue("team").getChildQueues().size());
    clock.tickSec(1);
    scheduler.update();
    scheduler.update();
    assertEquals(List.of("busy", "kept"), children());
    assertEquals("root.users.team.cy", gone.report().getQueue());

    MockApp again = cluster.submit("cy", "root.users.team.cy").ask(2);
    cluster.settle();
    assertEquals(2, again.slots());
  }

  @Test
  public void aBusyCreatedQueueCanBeDeclaredButNotDropped() {
    file.set(V2 + "enabled", true);
    cluster.start().addNode(20);
    cluster.submit("ana", "root.users.ana").ask(99);

    file.set(V2 + "enabled", false);
    assertThrows(Refusal.class, cluster::refreshQueues);
    file.queue("root.users.ana", 100);
    assertEquals(List.of(10), cluster.refreshQueues().settle().slotsByApp());
  }

  @Test
  public void v1LeavesTakeTurnsAtTheGuarantee() {
    startV1();
    MockApp first = cluster.submit("ana", "default");
    cluster.submit("bo", "default");
    cluster.submit("cy", "default").ask(2);
    assertEquals(List.of(0.5f, 0.5f, 0f), capacities("ana", "bo", "cy"));
    assertEquals(List.of(0, 0, 2), cluster.settle().slotsByApp());

    first.succeed();
    assertEquals(List.of(0f, 0.5f, 0.5f), capacities("ana", "bo", "cy"));
    assertEquals("root.users.ana", landing("ana", "default"));
  }

  @Test
  public void aV1LeafIsReachedOnlyByAMappingAndCanBeRefusedWhenAllIsTaken() {
    file.set("root.users.auto-create-child-queue.fail-on-exceeding-parent-capacity", true);
    startV1();
    cluster.submit("ana", "default");
    assertRefused("bo", "root.users.ana", "only a queue mapping");
    cluster.submit("bo", "default");

    assertRefused("cy", "default", "fail-on-exceeding-parent-capacity");
  }

  @Test
  public void createdQueuesComeBackWithTheirApplicationsAfterARestart() {
    file.set(V1_TEMPLATE + "user-limit-factor", 2)
        .set("root.default.auto-queue-creation-v2.enabled", true);
    startV1();
    cluster.submit("ana", "default").ask(3);
    cluster.submit("bo", "root.default.team.bo").ask(2);
    cluster.settle().restart();

    assertEquals(List.of(3, 2), cluster.settle().slotsByApp());
    assertEquals(List.of(0.5f), capacities("ana"));
    assertEquals(2, cluster.queue("team").getQueueStatistics().getAllocatedContainers());
  }

  @Test
  public void anApplicationStillWaitingForItsMasterKeepsItsV1LeafOverARestart() {
    startV1();
    MockApp app = cluster.application("ana", "default").masterGb(1).submit();
    cluster.restart().settle();

    assertEquals(app.report().getDiagnostics(), RUNNING, app.state());
    assertEquals("root.users.ana", app.report().getQueue());
  }

  private void startV1() {
    file.set("root.users.auto-create-child-queue.enabled", true).set(V1_TEMPLATE + "capacity", 50);
    file.set("queue-mappings", "u:%user:root.users.%user");
    cluster.start().addNode(20);
  }

  private String landing(String user, String queue) {
    return cluster.submit(user, queue).report().getQueue();
  }

  private List<String> children() {
    return cluster.queue("root.users").getChildQueues().stream()
        .map(QueueInfo::getQueueName)
        .toList();
  }

  private List<Float> capacities(String... queues) {
    return Arrays.stream(queues).map(queue -> cluster.queue(queue).getCapacity()).toList();
  }

  private void assertRefused(String user, String queue, String reason) {
    LoaderLog.assertLineWith(
        assertThrows(Refusal.class, () -> cluster.submit(user, queue)).getMessage(), reason);
  }
}
