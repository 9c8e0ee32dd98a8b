package io.rebound.core.preemption;

import static io.rebound.core.Queues.queue;
import static io.rebound.core.Queues.root;
import static io.rebound.core.Story.slotsOf;
import static org.junit.Assert.assertEquals;

import io.rebound.core.Story;
import java.util.List;
import org.junit.Test;

public class BetweenQueuesTest {
  private final Scene scene = Scene.of(root(queue("a", 50), queue("b", 50)), Keys.defaults());
  private final Story.Job first = scene.running("ana", "root.a", 100);
  private final Story.Job second = scene.story.submit("bo", "root.b");

  @Test
  public void twoEqualQueuesEndAtHalfEachAndStayThere() {
    first.wants(1000);
    second.wants(1000);
    scene.run();
    assertEquals(List.of(50, 50), slotsOf(first, second));
    scene.run();
    assertEquals(50, scene.killed.size());
    assertEquals(Verdict.NOTHING, scene.round());
  }

  @Test
  public void oneLargeContainerCostsExactlyItsSize() {
    first.wants(1000);
    second.wants(1, 8);
    scene.run();
    assertEquals(List.of(92, 8), slotsOf(first, second));
    assertEquals(8, scene.killed.size());
  }

  @Test
  public void nothingIsKilledForAHostThatIsGone() {
    second.wantsHost("gone", 1, false);
    assertEquals(Verdict.NOTHING, scene.step());
    scene.run();
    assertEquals(List.of(), scene.killed);
  }
}
