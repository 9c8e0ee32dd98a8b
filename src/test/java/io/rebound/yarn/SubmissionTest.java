package io.rebound.yarn;

import static org.apache.hadoop.yarn.api.records.QueueACL.ADMINISTER_QUEUE;
import static org.apache.hadoop.yarn.api.records.QueueACL.SUBMIT_APPLICATIONS;
import static org.apache.hadoop.yarn.api.records.YarnApplicationState.ACCEPTED;
import static org.apache.hadoop.yarn.api.records.YarnApplicationState.KILLED;
import static org.apache.hadoop.yarn.api.records.YarnApplicationState.RUNNING;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.protocolrecords.GetQueueUserAclsInfoRequest;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.QueueACL;
import org.apache.hadoop.yarn.api.records.QueueState;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Which submissions a queue takes, and what the client is told of the others. */
public class SubmissionTest {
  @Rule public final MockCluster cluster = new MockCluster();

  @Before
  public void queues() {
    cluster
        .queues()
        .queue("root.eng", 50)
        .queue("root.eng.etl", 100)
        .queue("root.adhoc", 50)
        .set("maximum-am-resource-percent", 1);
  }

  @Test
  public void aQueueIsFoundByItsNameOrItsPath() {
    start();
    MockApp byName = cluster.submit("ana", "etl");
    MockApp byPath = cluster.submit("bo", "root.eng.etl");
    assertEquals("root.eng.etl", byName.report().getQueue());
    assertEquals(
        Set.of(byName.id(), byPath.id()),
        cluster.queue("eng").getApplications().stream()
            .map(ApplicationReport::getApplicationId)
            .collect(Collectors.toSet()));
  }

  @Test
  public void aMissingQueueIsNamed() {
    start();
    assertRefused("ana", "nowhere", "nowhere");
  }

  @Test
  public void aParentTakesNoApplications() {
    start();
    assertRefused("ana", "eng", "eng", "parent|leaf");
  }

  @Test
  public void aNameThatTwoQueuesShareIsNotGuessedAt() {
    cluster.queues().queue("root.adhoc.etl", 100);
    start();
    assertRefused("ana", "etl", "etl", "ambiguous|root.adhoc.etl");
    assertEquals(RUNNING, cluster.submit("ana", "root.adhoc.etl").state());
  }

  @Test
  public void aStoppedQueueRefusesAndSoDoItsChildren() {
    cluster.queues().set("root.eng.state", "STOPPED");
    start();
    assertEquals(QueueState.STOPPED, cluster.queue("etl").getQueueState());
    assertRefused("ana", "etl", "eng", "stopped");
    assertEquals(RUNNING, cluster.submit("ana", "adhoc").state());
  }

  @Test
  public void aQueueThatIsStoppedGoesOnServingWhatItHas() {
    start();
    MockApp app = cluster.submit("ana", "etl");
    cluster.queues().set("root.eng.etl.state", "STOPPED");
    cluster.refreshQueues();
    assertRefused("bo", "etl", "etl", "stopped|draining");

    app.ask(3);
    assertEquals(List.of(3), cluster.settle().slotsByApp());

    cluster.queues().set("root.eng.etl.state", "RUNNING");
    assertEquals(RUNNING, cluster.refreshQueues().submit("bo", "etl").state());
  }

  @Test
  public void aFullQueueRefusesUntilAnApplicationEnds() {
    cluster.queues().set("root.eng.etl.maximum-applications", 2);
    start();
    MockApp first = cluster.submit("ana", "etl");
    cluster.submit("bo", "etl");
    assertRefused("cy", "etl", "etl", "2 applications|maximum-applications");

    first.succeed();
    assertEquals(RUNNING, cluster.submit("cy", "etl").state());
  }

  @Test
  public void oneUserCannotFillAQueueWithApplications() {
    cluster
        .queues()
        .set("root.eng.etl.maximum-applications", 4)
        .set("root.eng.etl.minimum-user-limit-percent", 50);
    start();
    cluster.submit("ana", "etl");
    cluster.submit("ana", "etl");
    assertRefused("ana", "etl", "etl", "ana");
    assertEquals(RUNNING, cluster.submit("bo", "etl").state());
  }

  @Test
  public void anApplicationOverTheMasterLimitWaitsItsTurn() {
    cluster.queues().set("root.eng.etl.maximum-am-resource-percent", 0.1);
    start();
    MockApp first = cluster.application("ana", "etl").masterGb(2).submit();
    MockApp second = cluster.application("bo", "etl").masterGb(2).submit();
    cluster.settle();
    assertEquals(List.of(RUNNING, ACCEPTED), List.of(first.state(), second.state()));

    first.succeed();
    cluster.settle();
    assertEquals(RUNNING, second.state());
  }

  @Test
  public void aHigherPriorityIsServedFirst() {
    cluster.site(YarnConfiguration.MAX_CLUSTER_LEVEL_APPLICATION_PRIORITY, 5);
    start();
    cluster.submit("ana", "etl").ask(10);
    MockApp urgent = cluster.application("ana", "etl").priority(9).submit().ask(10);
    assertEquals(5, urgent.report().getPriority().getPriority());
    assertEquals(List.of(0, 10), cluster.settle().slotsByApp());
  }

  @Test
  public void aForbiddenQueueRefusesAndRecordsNothing() {
    startWithAcls();
    assertRefused("eve", "etl", "eve", "etl");
    assertEquals(Set.of(), cluster.rm().getRMContext().getRMApps().keySet());
  }

  @Test
  public void usersGroupsAndAdministratorsOfAnAncestorMaySubmit() {
    startWithAcls();
    for (String user : List.of("ana", "bo", "olga")) {
      assertEquals(user, RUNNING, cluster.submit(user, "etl").state());
    }
    assertRefused("ana", "adhoc", "ana", "adhoc");
  }

  @Test
  public void aclsDoNotCountUntilTheyAreEnabled() {
    cluster.queues().set("root.acl_submit_applications", " ").set("root.acl_administer_queue", " ");
    start();
    assertEquals(RUNNING, cluster.submit("eve", "etl").state());
  }

  @Test
  public void onlyAQueuesAdministratorKillsAnothersApplication() {
    startWithAcls();
    MockApp app = cluster.submit("ana", "etl");
    KillApplicationRequest kill = KillApplicationRequest.newInstance(app.id());
    assertThrows(
        Refusal.class, () -> cluster.as("bo", () -> cluster.client().forceKillApplication(kill)));

    cluster.as("olga", () -> cluster.client().forceKillApplication(kill));
    assertEquals(KILLED, app.state());
  }

  @Test
  public void aUserCanListWhatTheyMayDo() {
    startWithAcls();
    assertEquals(Set.of(SUBMIT_APPLICATIONS), aclsOnEtl("ana"));
    assertTrue(aclsOnEtl("olga").contains(ADMINISTER_QUEUE));
    assertEquals(Set.of(), aclsOnEtl("eve"));
  }

  private void start() {
    cluster.start().addNodes(2, 10);
  }

  private void startWithAcls() {
    cluster
        .queues()
        .set("root.acl_submit_applications", " ")
        .set("root.acl_administer_queue", " ")
        .set("root.eng.acl_administer_queue", "olga")
        .set("root.eng.etl.acl_submit_applications", "ana loaders");
    cluster
        .site(YarnConfiguration.YARN_ACL_ENABLE, true)
        .site(YarnConfiguration.YARN_ADMIN_ACL, "yarn")
        .groups("bo", "loaders");
    start();
  }

  private Set<QueueACL> aclsOnEtl(String user) {
    GetQueueUserAclsInfoRequest request = GetQueueUserAclsInfoRequest.newInstance();
    return cluster
        .as(user, () -> cluster.client().getQueueUserAcls(request))
        .getUserAclsInfoList()
        .stream()
        .filter(info -> info.getQueueName().endsWith("etl"))
        .flatMap(info -> info.getUserAcls().stream())
        .collect(Collectors.toSet());
  }

  /** Each mention is a regular expression, in lower case. */
  private void assertRefused(String user, String queue, String... mentions) {
    String reason = assertThrows(Refusal.class, () -> cluster.submit(user, queue)).getMessage();
    for (String mention : mentions) {
      assertTrue(reason, reason.toLowerCase(Locale.ROOT).matches("(?s).*(" + mention + ").*"));
    }
  }
}
