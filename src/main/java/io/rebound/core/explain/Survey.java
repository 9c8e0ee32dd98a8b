package io.rebound.core.explain;

import io.rebound.core.Application;
import io.rebound.core.Ask;
import io.rebound.core.Partition;
import io.rebound.core.amount.Calculator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Room} of one partition and of its hosts and racks, each looked at no more than once.
 */
final class Survey {
  private final Partition partition;
  private final Application application;
  private final @Nullable Ask constrained;
  private final Calculator calculator;
  private final Map<String, Room> byPlace = new HashMap<>();
  private @Nullable Room whole;

  Survey(
      Partition partition,
      Application application,
      @Nullable Ask constrained,
      Calculator calculator) {
    this.partition = partition;
    this.application = application;
    this.constrained = constrained;
    this.calculator = calculator;
  }

  Partition partition() {
    return partition;
  }

  Room whole() {
    if (whole == null) {
      whole = new Room(partition.nodes(), application, constrained, calculator);
    }
    return whole;
  }

  Room at(String place) {
    return byPlace.computeIfAbsent(
        place, name -> new Room(partition.nodesAt(name), application, constrained, calculator));
  }
}
