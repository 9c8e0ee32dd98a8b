package io.rebound.core.explain;

import io.rebound.core.amount.Amount;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Containers of several sizes that might be placed together, in an order that nobody can foresee.
 */
final class Batch {
  /** So many containers of one size. */
  record Part(Amount size, long count) {}

  /** For each resource, the parts that take least of it first. */
  private final List<List<Part>> cheapestFirst = new ArrayList<>();

  private final long count;

  Batch(List<Part> parts) {
    int types = Amount.ZERO.types();
    long sum = 0;
    for (Part part : parts) {
      types = Math.max(types, part.size.types());
      sum += part.count;
    }
    count = sum;
    for (int i = 0; i < types; i++) {
      int type = i;
      List<Part> sorted = new ArrayList<>(parts);
      sorted.sort(Comparator.comparingLong(part -> part.size.get(type)));
      cheapestFirst.add(sorted);
    }
  }

  long count() {
    return count;
  }

  /** The least that any {@code containers} of them take, in each resource. */
  Amount least(long containers) {
    return Amount.generate(
        cheapestFirst.size(),
        type -> {
          long sum = 0;
          long left = containers;
          for (Part part : cheapestFirst.get(type)) {
            long taken = Math.min(left, part.count);
            sum += taken * part.size.get(type);
            left -= taken;
          }
          return sum;
        });
  }

  /** The largest number up to {@code most} that is allowed, where fewer always are too. */
  static long largest(long most, LongPredicate allowed) {
    if (most == 0 || allowed.test(most)) {
      return most;
    }
    long yes = 0;
    long no = most;
    while (no - yes > 1) {
      long middle = yes == 0 ? 1 : (yes + no) / 2;
      if (allowed.test(middle)) {
        yes = middle;
      } else {
        no = middle;
      }
    }
    return yes;
  }
}
