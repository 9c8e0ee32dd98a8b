package io.rebound.core.amount;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * One object for each size of container. A cluster has many containers and few sizes, so sharing it
 * saves memory, and whoever reads it finds it in the processor's cache.
 */
public final class PerSize<T> {
  private static final int MOST_SIZES = 1000;

  private final Map<Amount, T> made = new HashMap<>();
  private final Function<Amount, T> maker;

  public PerSize(Function<Amount, T> maker) {
    this.maker = maker;
  }

  public T get(Amount size) {
    if (made.size() > MOST_SIZES) {
      made.clear();
    }
    return made.computeIfAbsent(size, maker);
  }
}
