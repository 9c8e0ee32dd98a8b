package io.rebound.core.simulation;

/** Plays histories of consecutive seeds on one thread. {@code dev-support/soak} starts it. */
public final class Soak {
  private static final long EVENTS_PER_REPORT = 1_000_000;

  private Soak() {}

  /** Takes the number of events and the first seed. Exits with 1 at the first failure. */
  public static void main(String[] args) {
    long events = Long.parseLong(args[0]);
    long firstSeed = Long.parseLong(args[1]);
    Census census = new Census();
    long nextReport = EVENTS_PER_REPORT;
    for (long seed = firstSeed; census.events() < events; seed++) {
      History.play(seed, census);
      if (census.events() >= Math.min(nextReport, events)) {
        System.out.println(census.events() + " events passed, seeds " + firstSeed + " to " + seed);
        nextReport += EVENTS_PER_REPORT;
      }
    }
    System.out.println(census);
  }
}
