package io.rebound.yarn;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.MockCluster;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.QueueACL;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.ConfiguredYarnAuthorizer;
import org.apache.hadoop.yarn.security.Permission;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.junit.Rule;
import org.junit.Test;

/**
 * Hadoop's authorizer takes no new ACLs while any check waits for a user's groups, so the
 * scheduler's events must not wait for it.
 */
public class SlowAuthorizerTest {
  private static final String V2 = "root.users.auto-queue-creation-v2.";

  @Rule public final MockCluster cluster = new MockCluster();

  /** Counts how often it is told of ACLs. */
  public static final class Counting extends ConfiguredYarnAuthorizer {
    final AtomicInteger told = new AtomicInteger();

    @Override
    public void setPermission(List<Permission> permissions, UserGroupInformation user) {
      told.incrementAndGet();
      super.setPermission(permissions, user);
    }
  }

  @Test
  public void aQueueIsCreatedWithoutTheAuthorizerAndStillHasItsAcls() {
    cluster
        .queues()
        .queue("root.users", "1w")
        .set("root.acl_submit_applications", " ")
        .set("root.acl_administer_queue", " ")
        .set(V2 + "enabled", true)
        .set(V2 + "leaf-template.acl_submit_applications", "ana");
    AtomicInteger toldInEvents = new AtomicInteger();
    cluster
        .site(YarnConfiguration.YARN_ACL_ENABLE, true)
        .site(YarnConfiguration.YARN_AUTHORIZATION_PROVIDER, Counting.class.getName())
        .start();
    AtomicInteger told =
        ((Counting) YarnAuthorizationProvider.getInstance(cluster.rm().getConfig())).told;
    cluster.deliverWith(
        events -> {
          int before = told.get();
          events.forEach(cluster.scheduler()::handle);
          toldInEvents.addAndGet(told.get() - before);
        });

    cluster.submit("ana", "root.users.new");

    assertEquals(0, toldInEvents.get());
    assertTrue(maySubmit("ana"));
    assertFalse(maySubmit("bo"));
  }

  private boolean maySubmit(String user) {
    return cluster
        .scheduler()
        .checkAccess(
            UserGroupInformation.createRemoteUser(user),
            QueueACL.SUBMIT_APPLICATIONS,
            "root.users.new");
  }
}
