package io.rebound.yarn;

import static org.apache.hadoop.yarn.api.records.YarnApplicationState.RUNNING;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.QueueFile;
import io.rebound.testing.Refusal;
import io.rebound.testing.Submission;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.UpdateApplicationPriorityRequest;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.AccessRequest;
import org.apache.hadoop.yarn.security.ConfiguredYarnAuthorizer;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Who may use a queue and at which priority, by the file's ACLs or another provider's word. */
public class QueueAclsTest {
  @Rule public final MockCluster cluster = new MockCluster();
  private final QueueFile file = cluster.queues().queue("root.a", 50).queue("root.b", 50);

  /** Lets each user use and administer the queue of their own name, whatever the file says. */
  public static final class OwnQueueOnly extends ConfiguredYarnAuthorizer {
    @Override
    public boolean checkPermission(AccessRequest request) {
      return request.getEntity().getName().equals("root." + request.getUser().getShortUserName());
    }
  }

  @Before
  public void closeRoot() {
    file.set("root.acl_submit_applications", " ").set("root.acl_administer_queue", " ");
    cluster
        .site(YarnConfiguration.YARN_ACL_ENABLE, true)
        .site(YarnConfiguration.YARN_ADMIN_ACL, "yarn");
    cluster.site(YarnConfiguration.MAX_CLUSTER_LEVEL_APPLICATION_PRIORITY, 10);
  }

  @Test
  public void theConfiguredProviderHasTheLastWord() {
    file.set("root.a.acl_submit_applications", "*");
    cluster
        .site(YarnConfiguration.YARN_AUTHORIZATION_PROVIDER, OwnQueueOnly.class.getName())
        .start();

    assertThrows(Refusal.class, () -> cluster.submit("b", "a"));
    MockApp app = cluster.submit("b", "b");
    assertThrows(Refusal.class, () -> app.moveTo("a"));
    KillApplicationRequest kill = KillApplicationRequest.newInstance(app.id());
    assertThrows(
        Refusal.class, () -> cluster.as("a", () -> cluster.client().forceKillApplication(kill)));
    assertEquals(RUNNING, app.state());
  }

  @Test
  public void aRefreshGrantsAndRevokes() {
    file.set("root.a.acl_submit_applications", "ana");
    cluster.groups("bo", "ops").start().submit("ana", "a");
    file.set("root.a.acl_submit_applications", " ops");
    cluster.refreshQueues();

    assertThrows(Refusal.class, () -> cluster.submit("ana", "a"));
    assertEquals(RUNNING, cluster.submit("bo", "a").state());
  }

  @Test
  public void aTemplatesAclDecidesBeforeTheQueueIsMade() {
    file.set("root.b.auto-queue-creation-v2.enabled", true);
    file.set("root.b.auto-queue-creation-v2.leaf-template.acl_submit_applications", "ana");
    cluster.start();

    assertThrows(Refusal.class, () -> cluster.submit("eve", "root.b.new"));
    assertEquals(List.of(), cluster.queue("b").getChildQueues());
    assertEquals(RUNNING, cluster.submit("ana", "root.b.new").state());
    assertThrows(Refusal.class, () -> cluster.submit("eve", "root.b.new"));
  }

  @Test
  public void aPriorityAclGivesEachTheirDefaultAndTheirMost() {
    file.set("root.a.acl_submit_applications", "*").set("root.a.default-application-priority", 1);
    file.set(
        "root.a.acl_application_max_priority",
        "[user=ana group=ops max_priority=8 default_priority=5][user=bo max_priority=2]");
    cluster.groups("olga", "ops").start();

    assertEquals(5, priorityOf(cluster.submit("olga", "a")));
    assertEquals(8, priorityOf(cluster.application("ana", "a").priority(8).submit()));
    assertThrows(Refusal.class, () -> cluster.application("ana", "a").priority(9).submit());
    assertThrows(Refusal.class, () -> cluster.submit("eve", "a"));

    MockApp app = cluster.submit("bo", "a");
    assertEquals(1, priorityOf(app));
    assertThrows(Refusal.class, () -> raise(app, 3));
    raise(app, 2);
    assertEquals(2, priorityOf(app));
  }

  @Test
  public void aWorkflowsPriorityReplacesTheApplicationsOwn() {
    file.set("root.a.acl_submit_applications", "*");
    file.set("workflow-priority-mappings", "billing:root.a:7")
        .set("workflow-priority-mappings-override.enable", true);
    Submission tagged = cluster.start().application("ana", "a").priority(1);

    assertEquals(
        7,
        priorityOf(
            tagged.with(app -> app.setApplicationTags(Set.of("workflowid:billing"))).submit()));
  }

  private void raise(MockApp app, int priority) {
    UpdateApplicationPriorityRequest request =
        UpdateApplicationPriorityRequest.newInstance(app.id(), Priority.newInstance(priority));
    cluster.as(app.user(), () -> cluster.client().updateApplicationPriority(request));
  }

  private static int priorityOf(MockApp app) {
    return app.report().getPriority().getPriority();
  }
}
