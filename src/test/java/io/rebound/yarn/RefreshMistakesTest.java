package io.rebound.yarn;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.QueueFile;
import io.rebound.testing.Refusal;
import java.util.List;
import org.apache.hadoop.yarn.api.records.QueueState;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/**
 * The mistakes that operators make most, and what {@code yarn rmadmin -refreshQueues} does with
 * them. {@code EverydayMistakesTest} has the same for {@code rebound check}.
 */
public class RefreshMistakesTest {
  @Rule public final LoaderLog log = new LoaderLog();
  @Rule public final MockCluster cluster = new MockCluster();
  private final QueueFile file = cluster.queues();

  @Before
  public void start() {
    file.queue("root.a", 50).queue("root.b", 50).queue("root.a.a1", 50).queue("root.a.a2", 50);
    cluster.start().addNode(20);
  }

  @Test
  public void slipsThatDoNoHarmAreAcceptedWithAWarningEach() {
    file.set("root.b.maximum-capcity", 60).set("root.a.al.user-limit-factor", 2);
    file.set("root.a.capacity", "60%")
        .set("root.b.capacity", 10)
        .set("root.a.a1.maximum-capacity", 20);
    file.set("root.b.default-node-label-expression", "gup").set("root.queues", " a ,, b,");
    String again =
        "<property><name>yarn.scheduler.capacity.root.b.capacity</name><value>40</value></property>";
    file.text(file.toXml().replace("</configuration>", again + "\n</configuration>"));
    cluster.addLabel("gpu", true).refreshQueues();

    log.says("maximum-capcity", "Did you mean maximum-capacity?");
    log.says("no queue root.a.al", "Did you mean root.a.a1?");
    log.says("capacity-scheduler.xml:", "root.a.capacity = \"60%\"", "write 60");
    log.says("root.b.capacity", "Set 2 times, on lines", "wins");
    log.says("maximum of 20 is below the capacity of 50");
    log.says("no label gup", "Did you mean gpu?");
    log.says("root.a: capacity 50 -> 60");
    assertEquals(0.4, cluster.queue("b").getCapacity(), 1e-6);
  }

  @Test
  public void aDecimalCommaGetsItsCorrection() {
    file.set("root.b.capacity", "33,3");
    assertRefused("capacity-scheduler.xml:", "root.b.capacity", "write 33.3");
  }

  @Test
  public void aSumOf99NamesEachChildAndWhatIsMissing() {
    file.set("root.a.a2.capacity", 49);
    assertRefused("under root.a", "99", "a1 50, a2 49", "Add 1");
  }

  @Test
  public void aMisspeltQueueIsNamedBesideTheSumThatItBreaks() {
    file.unset("root.a.a1.capacity").set("root.a.al.capacity", 50);
    assertRefused("no queue root.a.al", "root.a.a1?");
  }

  @Test
  public void aBusyQueueCannotBeDeletedEvenIfTheEditStopsIt() {
    MockApp app = cluster.submit("ana", "a1");
    file.removeQueue("root.a").queue("root.b", 100);
    assertRefused("root.a.a1 cannot be deleted", app.id().toString(), "STOPPED");
    file.set("root.a.state", "STOPPED").set("root.a.a1.state", "STOPPED");
    assertRefused("root.a.a1 cannot be deleted", app.id().toString());

    app.succeed();
    assertEquals(1, cluster.refreshQueues().queue("root").getChildQueues().size());
  }

  @Test
  public void aLeafBecomesAParentOnlyWhenItIsIdle() {
    MockApp app = cluster.submit("ana", "b");
    file.queue("root.b.b1", 100);
    assertRefused("root.b cannot become a parent", app.id().toString());

    app.moveTo("a1");
    cluster.refreshQueues().submit("bo", "b1").ask(3);
    assertEquals(List.of(0, 3), cluster.settle().slotsByApp());
  }

  @Test
  public void brokenXmlAndAnEmptyFileAreCalledThat() {
    file.text("<configuration>\n<property>\n</configuration>");
    assertRefused("capacity-scheduler.xml", "line 3");
    file.text("");
    assertRefused("The file is empty");
  }

  @Test
  public void aMappingToAMissingQueueIsQuotedAndTheRestOfTheEditIsNotApplied() {
    file.set("queue-mappings", "u:bo:b,u:ana:nowhere")
        .set("root.a.capacity", 70)
        .set("root.b.capacity", 30);
    assertRefused("rule u:ana:nowhere");
    assertEquals("root.a.a1", cluster.submit("bo", "a1").report().getQueue());
  }

  @Test
  public void aQueueStaysStoppedUntilItIsSetRunning() {
    file.set("root.b.state", "STOP");
    assertRefused("root.b.state", "RUNNING or STOPPED");
    file.set("root.b.state", "stopped");
    cluster.refreshQueues();
    file.unset("root.b.state");

    assertEquals(QueueState.STOPPED, cluster.refreshQueues().queue("b").getQueueState());
    log.says("root.b stays stopped", "write RUNNING");
  }

  private void assertRefused(String... words) {
    String answer = assertThrows(Refusal.class, cluster::refreshQueues).getMessage();

    LoaderLog.assertLineWith(answer, words);
    LoaderLog.assertLineWith(answer, "old queues are still in force");
    assertFalse(answer, answer.contains("\tat "));
    assertEquals(0.5, cluster.queue("a").getCapacity(), 0);
    assertEquals(0.5, cluster.queue("b").getCapacity(), 0);
  }
}
