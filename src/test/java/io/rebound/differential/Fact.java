package io.rebound.differential;

/** One thing that can be seen of a running scheduler, and how far the two may differ in it. */
record Fact(Tolerance tolerance, String name) {

  enum Tolerance {
    NONE,
    /** Stock keeps fractions as floats, and derives some from rounded amounts. */
    FRACTION,
    /** A product of floats can round to the whole number below, once for each level. */
    AMOUNT,
    /** Stock tests the user's limit before a grant, so it may end one container over. */
    SLOTS
  }

  boolean agrees(Object stock, Object rebound) {
    if (!(stock instanceof Number theirs && rebound instanceof Number ours)) {
      return stock.equals(rebound);
    }
    // Stock's share of nothing is NaN.
    double excess =
        (Double.isNaN(theirs.doubleValue()) ? 0 : theirs.doubleValue()) - ours.doubleValue();
    return switch (tolerance) {
      case NONE -> excess == 0;
      case FRACTION -> Math.abs(excess) < 0.0005;
      case AMOUNT -> Math.abs(excess) <= 1;
      case SLOTS -> excess == 0 || excess == 1;
    };
  }
}
