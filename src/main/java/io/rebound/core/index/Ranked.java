package io.rebound.core.index;

import io.rebound.core.amount.Amount;
import org.jspecify.annotations.Nullable;

/**
 * A member of at most one {@link Ranking}. It carries its own tree links, so that changing its
 * place allocates nothing and looks nothing up.
 */
public abstract class Ranked<T extends Ranked<T>> {
  // The sort key, most significant first.
  long band;
  double use;
  long order;

  double load;
  Amount size = Amount.ZERO;

  // The least load and size in this member's subtree.
  double leastLoad;
  Amount leastSize = Amount.ZERO;

  @Nullable T above;
  @Nullable T left;
  @Nullable T right;
  int height;

  public final boolean isRanked() {
    return height > 0;
  }

  public final double load() {
    return load;
  }

  public final boolean precedes(Ranked<?> other) {
    if (band != other.band) {
      return band < other.band;
    }
    return use != other.use ? use < other.use : order < other.order;
  }

  public final long band() {
    return band;
  }

  public final double use() {
    return use;
  }

  public final long order() {
    return order;
  }
}
