package io.rebound.core.simulation;

import io.rebound.core.spec.SchedulerSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A configuration and what happens under it. */
record History(SchedulerSpec spec, List<Event> events) {
  static final int LENGTH = 500;

  /**
   * Draws the history of this seed and plays it.
   *
   * @throws AssertionError with the seed and a shortened history, if a promise is broken
   */
  static void play(long seed, Census census) {
    Chance chance = new Chance(seed);
    History history = new History(chance.firstSpec(), new ArrayList<>());
    try {
      Simulation simulation = new Simulation(history.spec, census);
      while (history.events.size() < LENGTH) {
        Event event = chance.next(simulation.model);
        history.events.add(event);
        simulation.step(event);
      }
      simulation.end();
    } catch (RuntimeException failure) {
      throw history.report(seed, failure);
    }
  }

  AssertionError report(long seed, RuntimeException failure) {
    History shortest = shortened(each -> kindOf(each.replay()).equals(kindOf(failure)));
    RuntimeException cause = Objects.requireNonNullElse(shortest.replay(), failure);
    StringBuilder text = new StringBuilder("Seed " + seed + " fails. " + cause.getMessage());
    text.append("\n  ").append(Specs.describe(spec));
    shortest.events.forEach(event -> text.append("\n  ").append(event));
    text.append("\nTo play it again: dev-support/soak 1 ").append(seed);
    return new AssertionError(text.toString(), cause);
  }

  /** Leaves out ever shorter runs of events, until it no longer fails without any one of them. */
  History shortened(Predicate<History> fails) {
    History flat = new History(spec, events.stream().flatMap(History::parts).toList());
    History best = fails.test(flat) ? flat : this;
    for (int run = Math.max(1, events.size() / 2); run > 0; ) {
      int before = best.events.size();
      for (int from = before - run; from >= 0; from -= run) {
        List<Event> fewer = new ArrayList<>(best.events);
        fewer.subList(from, from + run).clear();
        History trial = new History(spec, fewer);
        best = fails.test(trial) ? trial : best;
      }
      run = best.events.size() < before ? run : run / 2;
    }
    return best;
  }

  private static Stream<Event> parts(Event event) {
    return event instanceof ClusterEvent.Burst burst
        ? burst.events().stream().flatMap(History::parts)
        : Stream.of(event);
  }

  private @Nullable RuntimeException replay() {
    try {
      Simulation simulation = new Simulation(spec, new Census());
      events.forEach(simulation::step);
      simulation.end();
      return null;
    } catch (RuntimeException failure) {
      return failure;
    }
  }

  private static String kindOf(@Nullable RuntimeException failure) {
    if (failure == null) {
      return "";
    }
    return failure instanceof Broken broken ? broken.promise : failure.getClass().getName();
  }
}
