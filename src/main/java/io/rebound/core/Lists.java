package io.rebound.core;

import java.util.List;
import java.util.stream.Stream;

/**
 * For the short lists that {@link Headroom#atAGlance} walks, which are replaced and not changed.
 */
final class Lists {
  private Lists() {}

  static <T> List<T> plus(List<T> list, T last) {
    return List.copyOf(Stream.concat(list.stream(), Stream.of(last)).toList());
  }
}
