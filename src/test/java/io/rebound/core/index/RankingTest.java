package io.rebound.core.index;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.rebound.core.amount.Amount;
import io.rebound.core.amount.Calculator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.Test;

/** The tree against a list that is sorted afresh after every seeded operation. */
public class RankingTest {
  private static final Comparator<Member> BY_KEY =
      Comparator.comparingLong(Member::band)
          .thenComparingDouble(Member::use)
          .thenComparingLong(Member::order);

  private static final class Member extends Ranked<Member> {}

  @Test
  public void agreesWithASortedList() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      Calculator calculator = Calculator.values()[seed % 2];
      Ranking<Member> ranking = new Ranking<>(calculator);
      List<Member> all = IntStream.range(0, 2 + 2 * seed).mapToObj(i -> new Member()).toList();
      List<Member> sorted = new ArrayList<>();
      for (int step = 0; step < 400; step++) {
        int chosen = random.nextInt(all.size());
        Member member = all.get(chosen);
        sorted.remove(member);
        if (random.nextInt(3) == 0) {
          ranking.remove(member);
        } else {
          ranking.put(
              member,
              random.nextInt(2),
              random.nextInt(4),
              chosen,
              random.nextInt(9),
              amount(random));
          sorted.add(member);
        }
        sorted.sort(BY_KEY);

        String where = "seed " + seed + ", step " + step;
        Amount room = amount(random);
        int maxLoad = random.nextInt(9);
        assertEquals(
            where,
            sorted.stream()
                .filter(each -> each.load() <= maxLoad && calculator.fits(each.size, room))
                .toList(),
            walk(ranking, room, maxLoad));
        assertEquals(where, sorted.isEmpty() ? null : sorted.get(0), ranking.first());
        assertEquals(
            where,
            sorted.stream().map(each -> each.size).reduce(Amount::min).orElse(null),
            ranking.smallest());
        assertEquals(where, sorted.size(), all.stream().filter(Member::isRanked).count());
        sorted.forEach(each -> assertBalanced(where, each));
      }
    }
  }

  private static void assertBalanced(String where, Member member) {
    int left = member.left == null ? 0 : member.left.height;
    int right = member.right == null ? 0 : member.right.height;
    assertEquals(where, 1 + Math.max(left, right), member.height);
    assertTrue(where, Math.abs(left - right) <= 1);
  }

  private static List<Member> walk(Ranking<Member> ranking, Amount room, double maxLoad) {
    List<Member> found = new ArrayList<>();
    for (Member at = ranking.first(room, maxLoad);
        at != null;
        at = ranking.next(at, room, maxLoad)) {
      found.add(at);
    }
    return found;
  }

  private static Amount amount(Random random) {
    return Amount.of(1 + random.nextInt(9), 1 + random.nextInt(9), random.nextInt(2));
  }
}
