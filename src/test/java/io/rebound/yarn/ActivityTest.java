package io.rebound.yarn;

import static io.rebound.testing.Ask.containers;
import static org.junit.Assert.assertEquals;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockingDetails;

import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.MockNode;
import java.io.StringWriter;
import java.util.List;
import org.apache.hadoop.yarn.server.resourcemanager.RMAuditLogger;
import org.apache.hadoop.yarn.server.resourcemanager.metrics.SystemMetricsPublisher;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.WriterAppender;
import org.junit.Test;
import org.mockito.invocation.Invocation;

/** One story leaves the same trail in the audit log and the timeline under Rebound and stock. */
public class ActivityTest {
  private record Trail(List<String> audit, List<String> timeline) {}

  @Test
  public void theAuditLogAndTheTimelineAreStocks() {
    Trail stock = trailUnder(MockCluster.STOCK);
    Trail rebound = trailUnder(MockCluster.REBOUND);
    assertEquals(String.join("\n", stock.audit()), String.join("\n", rebound.audit()));
    assertEquals(String.join("\n", stock.timeline()), String.join("\n", rebound.timeline()));
    assertEquals(5, count(rebound.audit(), "AM Allocated Container"));
    assertEquals(5, count(rebound.audit(), "AM Released Container"));
    assertEquals(5, count(rebound.timeline(), "containerCreated"));
    assertEquals(5, count(rebound.timeline(), "containerFinished"));
  }

  private static Trail trailUnder(String scheduler) {
    SystemMetricsPublisher timeline = mock(SystemMetricsPublisher.class);
    StringWriter audit = new StringWriter();
    WriterAppender appender = new WriterAppender(new PatternLayout("%m\n"), audit);
    Logger logger = Logger.getLogger(RMAuditLogger.class);
    logger.setLevel(Level.INFO);
    logger.setAdditivity(false);
    logger.addAppender(appender);
    try (MockCluster cluster = new MockCluster()) {
      cluster
          .scheduler(scheduler)
          .beforeStart(rm -> rm.getRMContext().setSystemMetricsPublisher(timeline));
      tell(cluster);
    } finally {
      logger.removeAppender(appender);
      logger.setAdditivity(true);
      logger.setLevel(null);
    }
    return new Trail(
        audit.toString().lines().map(ActivityTest::withoutStartTime).toList(),
        mockingDetails(timeline).getInvocations().stream().map(ActivityTest::describe).toList());
  }

  /** A master and four tasks, one on a labelled node, end in each of the ways that they can. */
  private static void tell(MockCluster cluster) {
    cluster.queues().queue("root.eng", 100).queue("root.eng.a", 50).queue("root.eng.b", 50);
    for (String path : List.of("root", "root.eng", "root.eng.a")) {
      cluster.queues().set(path + ".accessible-node-labels.gpu.capacity", 100);
    }
    cluster.start().addNode(10);
    MockNode gpu = cluster.addNode(10).label("gpu");
    MockApp app = cluster.application("ana", "root.eng.a").masterGb(1).submit();
    cluster.settle();
    app.ask(3);
    cluster.settle();
    app.ask(containers(1).gb(2).priority(2).label("gpu"));
    cluster.settle();
    app.finish(1);
    cluster.settle();
    app.release(1);
    gpu.lose();
    app.moveTo("b");
    app.succeed();
    cluster.settle();
  }

  private static String describe(Invocation call) {
    String details =
        call.getArguments().length > 0 && call.getArgument(0) instanceof RMContainer container
            ? List.of(
                    container.getContainerId(),
                    container.getAllocatedResource(),
                    container.getAllocatedNode(),
                    container.getAllocatedPriority())
                .toString()
            : "";
    return withoutStartTime(call.getMethod().getName() + details);
  }

  private static String withoutStartTime(String line) {
    return line.replaceAll("(_e\\d+)?_\\d{13}_", "_");
  }

  private static long count(List<String> lines, String text) {
    return lines.stream().filter(line -> line.contains(text)).count();
  }
}
