package io.rebound.core.amount;

/** A running sum of amounts. It changes in place, so that keeping the books makes no garbage. */
public final class Tally {
  private long memoryMb;
  private long vcores;
  private Amount custom = Amount.ZERO;

  public void add(Amount amount) {
    memoryMb += amount.memoryMb();
    vcores += amount.vcores();
    if (amount.hasCustom()) {
      custom = custom.plus(amount.withBuiltIn(0, 0));
    }
  }

  public void subtract(Amount amount) {
    memoryMb -= amount.memoryMb();
    vcores -= amount.vcores();
    if (amount.hasCustom()) {
      custom = custom.minus(amount.withBuiltIn(0, 0));
    }
  }

  public Amount amount() {
    return custom.withBuiltIn(memoryMb, vcores);
  }
}
