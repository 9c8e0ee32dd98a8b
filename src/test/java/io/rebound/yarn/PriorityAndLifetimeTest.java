package io.rebound.yarn;

import static java.util.Objects.requireNonNull;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import io.rebound.testing.MockApp;
import io.rebound.testing.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.protocolrecords.UpdateApplicationPriorityRequest;
import org.apache.hadoop.yarn.api.protocolrecords.UpdateApplicationTimeoutsRequest;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.Times;
import org.junit.Before;
import org.junit.Test;

/** What {@code yarn application -updatePriority} and {@code -updateLifetime} do. */
public class PriorityAndLifetimeTest extends AuditedStory {
  private static final long HOUR_MS = 3_600_000;

  @Before
  public void queues() {
    twoHalves();
    cluster.site(YarnConfiguration.MAX_CLUSTER_LEVEL_APPLICATION_PRIORITY, 9);
    cluster
        .queues()
        .set("root.b.default-application-lifetime", 3600)
        .set("root.b.maximum-application-lifetime", 7200);
  }

  @Test
  public void aRaisedPriorityIsServedFirstAndToldToTheMaster() {
    cluster.start().addNode(4);
    cluster.submit("ana", "a").ask(4);
    MockApp later = cluster.submit("ana", "a").ask(4);
    assertEquals(5, setPriority(later, 5));
    assertEquals(List.of(0, 4), cluster.settle().slotsByApp());
    assertEquals(5, later.lastResponse().getApplicationPriority().getPriority());
  }

  @Test
  public void aRaisedPriorityPassesOthersThatWaitForAMaster() {
    cluster.queues().set("maximum-am-resource-percent", 0.1);
    cluster.start().addNode(10);
    List<MockApp> apps =
        Stream.generate(() -> cluster.application("ana", "a").masterGb(1).submit())
            .limit(3)
            .toList();
    cluster.settle();
    setPriority(apps.get(2), 1);
    apps.get(0).succeed();
    assertEquals(List.of(0, 0, 1), cluster.settle().slotsByApp());
  }

  @Test
  public void aPriorityStopsAtTheClustersMaximum() {
    MockApp app = cluster.start().submit("ana", "a");
    assertEquals(9, setPriority(app, 100));
    assertEquals(9, setPriority(app, 9));
  }

  @Test
  public void aPriorityAboveTheUsersRightIsRefused() {
    cluster.site(YarnConfiguration.YARN_ACL_ENABLE, true);
    cluster.queues().set("root.a.acl_application_max_priority", "[user=ana max_priority=3]");
    MockApp app = cluster.start().submit("ana", "a");
    assertEquals(3, setPriority(app, 3));
    assertThrows(Refusal.class, () -> setPriority(app, 4));
    assertEquals(3, app.report().getPriority().getPriority());
  }

  @Test
  public void aQueueGivesItsDefaultLifetimeAndNoMoreThanItsMaximum() {
    cluster.start();
    assertEquals(HOUR_MS, lifetimeMs(cluster.submit("ana", "b")));
    assertEquals(HOUR_MS / 2, lifetimeMs(asking(1800, "b")));
    assertEquals(2 * HOUR_MS, lifetimeMs(asking(100_000, "b")));
    assertEquals(100_000_000, lifetimeMs(asking(100_000, "a")));
    assertEquals(Map.of(), cluster.submit("ana", "a").rmApp().getApplicationTimeouts());
  }

  @Test
  public void aLifetimeIsExtendedUpToTheQueuesMaximum() {
    MockApp app = cluster.start().submit("ana", "b");
    setLifetimeMs(app, 3 * HOUR_MS / 2);
    assertEquals(3 * HOUR_MS / 2, lifetimeMs(app));
    setLifetimeMs(app, 5 * HOUR_MS);
    assertEquals(2 * HOUR_MS, lifetimeMs(app));
  }

  @Test
  public void bothChangesOutliveARestart() {
    cluster.start().addNode(4);
    cluster.submit("ana", "b").ask(4);
    MockApp later = cluster.submit("ana", "b").ask(4);
    setLifetimeMs(later, 2 * HOUR_MS);
    setPriority(later, 5);
    cluster.restart();
    assertEquals(5, later.report().getPriority().getPriority());
    assertEquals(2 * HOUR_MS, lifetimeMs(later));
    assertEquals(List.of(0, 4), cluster.settle().slotsByApp());
  }

  private int setPriority(MockApp app, int priority) {
    var request =
        UpdateApplicationPriorityRequest.newInstance(app.id(), Priority.newInstance(priority));
    return cluster
        .as(app.user(), () -> cluster.client().updateApplicationPriority(request))
        .getApplicationPriority()
        .getPriority();
  }

  private MockApp asking(long seconds, String queue) {
    return cluster
        .application("ana", queue)
        .with(
            context ->
                context.setApplicationTimeouts(Map.of(ApplicationTimeoutType.LIFETIME, seconds)))
        .submit();
  }

  private void setLifetimeMs(MockApp app, long ms) {
    String end = Times.formatISO8601(app.rmApp().getSubmitTime() + ms);
    var request =
        UpdateApplicationTimeoutsRequest.newInstance(
            app.id(), new HashMap<>(Map.of(ApplicationTimeoutType.LIFETIME, end)));
    cluster.as(app.user(), () -> cluster.client().updateApplicationTimeouts(request));
  }

  private static long lifetimeMs(MockApp app) {
    return requireNonNull(app.rmApp().getApplicationTimeouts().get(ApplicationTimeoutType.LIFETIME))
        - app.rmApp().getSubmitTime();
  }
}
