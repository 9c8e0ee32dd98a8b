package io.rebound.bench;

import io.rebound.testing.MockCluster;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;

/**
 * Something of Rebound's whose cost to the heartbeat is small. Two clusters differ by more than
 * that, so it is switched on and off by turns in one.
 */
interface Extra {
  /** The extras by name. Each is made before its cluster starts. */
  enum Kind {
    READERS(Readers::new),
    NODES(NodeFeatures::new);

    @SuppressWarnings("ImmutableEnumChecker") // A constructor has no state.
    final Function<MockCluster, Extra> maker;

    Kind(Function<MockCluster, Extra> maker) {
      this.maker = maker;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Runs code that the rounds alone would leave cold. */
  default void rehearse() {}

  /** Does the work with the extra switched on. */
  <T> T during(Callable<T> work) throws Exception;

  /** How long each of its own requests took, by what was asked for. */
  default Map<String, List<Double>> answerMillis() {
    return Map.of();
  }
}
