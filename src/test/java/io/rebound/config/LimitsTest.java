package io.rebound.config;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertTrue;

import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.Test;

/** The largest file that is read. Past a limit there is one finding, and no queue is looked at. */
public class LimitsTest {
  private final Draft draft = new Draft();

  @Test
  public void thirtyTwoLevelsAreTheMost() {
    String path = "root.a";
    for (int level = 2; level <= 32; level++) {
      path += ".q";
      draft.queue(path, 100);
    }
    draft.isClean();

    assertRefusedAtOnce(draft.queue(path + ".q", "unread").read(), "32 levels");
  }

  @Test
  public void aHundredThousandQueuesAreTheMost() {
    String most =
        IntStream.range(0, 100_000).mapToObj(i -> "q" + i).collect(Collectors.joining(","));
    draft.site("yarn.scheduler.capacity.root.queues", most);
    Findings findings = new Findings();
    assertNotNull(Outline.read(new Source(draft.site, null, findings), findings));

    draft.set("root.queues", most + ",a").set("root.a.capacity", "unread");
    assertRefusedAtOnce(draft.read(), "100,000");
  }

  @Test
  public void aFileOver64MbIsNotParsed() {
    assertRefusedAtOnce(draft.read(new byte[(64 << 20) + 1]), "64 MB");
  }

  @Test
  public void aCreatedQueueCannotPassTheLimitOnLevels() {
    draft
        .set("root.a.auto-queue-creation-v2.enabled", true)
        .set("auto-queue-creation-v2.maximum-queue-depth", 99);
    Settings settings = draft.settings();

    assertEquals(Optional.empty(), settings.whyNotCreatable("root.a" + ".q".repeat(31)));
    assertTrue(
        settings.whyNotCreatable("root.a" + ".q".repeat(32)).orElseThrow().contains("32 levels"));
  }

  private static void assertRefusedAtOnce(Reading reading, String limit) {
    Draft.assertRefused(reading, limit);
    assertEquals(1, reading.findings().size());
  }
}
