package io.rebound.core.amount;

import static io.rebound.core.amount.Calculator.DOMINANT;
import static io.rebound.core.amount.Calculator.MEMORY;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import java.util.List;
import org.junit.Test;

/** Arithmetic over resource types, of which an amount need not mention all. */
public class AmountTest {
  @Test
  public void unmentionedTypeIsZero() {
    assertEquals(Amount.of(1, 2), Amount.of(1, 2, 0, 0));
    assertEquals(Amount.of(1, 2, 3).hashCode(), Amount.of(1, 2, 3, 0).hashCode());
    assertEquals(0, Amount.of(1, 2, 3).get(7));
    assertTrue(Amount.of(0, 0, 5).minus(Amount.of(0, 0, 5)).isZero());
    assertFalse(Amount.of(0, 0, 0, 5).isZero());
  }

  @Test
  public void arithmeticGoesTypeByType() {
    Amount one = Amount.of(10, 1, 4);
    Amount other = Amount.of(3, 2, 0, 5);
    assertEquals(Amount.of(13, 3, 4, 5), one.plus(other));
    assertEquals(Amount.of(7, -1, 4, -5), one.minus(other));
    assertEquals(Amount.of(7, 0, 4), one.less(other));
    assertEquals(Amount.of(3, 1), one.min(other));
    assertEquals(Amount.of(10, 2, 4, 5), one.max(other));
    assertEquals(Amount.of(9, 6, 0, 15), other.times(3));
    assertEquals(Amount.of(0, 1, 2, 3), Amount.generate(4, type -> type));
  }

  @Test
  public void oneMissingResourceKeepsItFromFittingUnlessOnlyMemoryCounts() {
    Amount room = Amount.of(8, 8, 1);
    assertTrue(DOMINANT.fits(room, room));
    for (Amount size : List.of(Amount.of(8, 9), Amount.of(8, 1, 2), Amount.of(8, 1, 0, 1))) {
      assertFalse(DOMINANT.fits(size, room));
      assertTrue(MEMORY.fits(size, room));
    }
  }

  @Test
  public void scarcestResourceThatItNeedsDecidesHowManyFit() {
    Amount room = Amount.of(10, 4, 0);
    assertEquals(2, DOMINANT.howManyFit(Amount.of(2, 2), room));
    assertEquals(5, DOMINANT.howManyFit(Amount.of(2, 0), room));
    assertEquals(5, MEMORY.howManyFit(Amount.of(2, 2), room));
  }

  @Test
  public void dominantFractionIgnoresWhatThePartitionLacks() {
    Amount total = Amount.of(1000, 10);
    Amount held = Amount.of(100, 5, 1);
    assertEquals(0.5, DOMINANT.fractionOf(held, total), 0);
    assertEquals(500, DOMINANT.weighMb(held, total), 0);
    assertEquals(100, MEMORY.weighMb(held, total), 0);
  }

  @Test
  public void tallyKeepsCustomResourcesToo() {
    Tally tally = new Tally();
    tally.add(Amount.of(5, 3, 2));
    tally.add(Amount.of(1, 1));
    tally.subtract(Amount.of(2, 1, 1));
    assertEquals(Amount.of(4, 3, 1), tally.amount());
  }

  @Test
  public void lastFractionHoldsForAllLaterTypes() {
    Fractions fractions = Fractions.generate(2, type -> type / 2.0);
    assertEquals(0.5, fractions.get(5), 0);
    assertEquals(Fractions.ALL, Fractions.uniform(1));
    assertNotEquals(Fractions.ALL, fractions);
  }
}
