package io.rebound.web;

import static io.rebound.core.Queues.queue;
import static io.rebound.core.Queues.root;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.rebound.core.Cluster;
import io.rebound.core.Story;
import io.rebound.snapshot.ClusterSource;
import io.rebound.snapshot.Ration;
import io.rebound.web.RecentExplanations.Dated;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.Test;

/** On a clock by which each explanation holds the lock for 10 ms. */
public class RecentExplanationsTest {
  private static final long COST_MS = 10;

  private final Story story = new Story(root(queue("a", 100)));
  private final List<String> ids =
      IntStream.range(0, 200)
          .mapToObj(i -> story.submit("user" + i, "root.a").wants(1).application.id())
          .toList();
  private long nowMs = 1_000_000;
  private long heldMs;
  private boolean holding;
  private int readingsInHold;
  private final RecentExplanations recent =
      new RecentExplanations(() -> Instant.ofEpochMilli(nowMs), new Ration(this::nanoTime));

  /** Time passes between the two readings that the ration takes during a hold of the lock. */
  private long nanoTime() {
    if (holding && readingsInHold++ == 1) {
      nowMs += COST_MS;
      heldMs += COST_MS;
    }
    return TimeUnit.MILLISECONDS.toNanos(nowMs);
  }

  private Map<String, Dated> read(int from, int count) {
    ClusterSource source =
        new ClusterSource() {
          @Override
          public <T> T read(Function<Cluster, T> reader) {
            holding = true;
            readingsInHold = 0;
            T answer = reader.apply(story.cluster);
            holding = false;
            return answer;
          }

          @Override
          public List<String> differencesFromYarn() {
            return List.of();
          }
        };
    return recent.of(source, ids.subList(from, from + count));
  }

  @Test
  public void readersOfTheSamePageShareItsExplanationsForASecond() {
    assertEquals(read(0, 5), read(0, 5));
    assertEquals(5 * COST_MS, heldMs);

    story.nodes(1, 10).settle();
    nowMs += 1000;
    assertEquals(1, read(0, 5).get(ids.get(0)).why().running());
  }

  @Test
  public void tenReadersOfTenPagesHoldTheLockForAFiftiethOfTheTime() {
    long start = nowMs;
    while (nowMs - start < 100_000) {
      IntStream.range(0, 10).forEach(reader -> read(reader * 20, 20));
      nowMs += 1000;
    }
    assertEquals(0.02, (double) heldMs / (nowMs - start), 0.002);
  }

  @Test
  public void whatWasLeftOutComesFirstTheNextTime() {
    int atFirst = read(0, 20).size();
    assertTrue(atFirst + " were explained", atFirst > 0 && atFirst < 20);

    nowMs += 5000;
    assertEquals(20, read(0, 20).size());
  }
}
