package io.rebound.core.simulation;

import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class SimulationTest {
  private static final int HISTORIES = 150;

  @Test
  public void everyPromiseHoldsThroughHistoriesThatReachEveryKindOfEvent() {
    Census census = new Census();
    for (int seed = 0; seed < HISTORIES; seed++) {
      History.play(seed, census);
    }
    for (Class<?> family : Event.class.getPermittedSubclasses()) {
      for (Class<?> kind : family.getPermittedSubclasses()) {
        assertTrue(kind.getSimpleName(), census.of(kind) > 0);
      }
    }
    for (Census.Outcome outcome : Census.Outcome.values()) {
      assertTrue(outcome.name(), census.of(outcome) > 0);
    }
  }
}
