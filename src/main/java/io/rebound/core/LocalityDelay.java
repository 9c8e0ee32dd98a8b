package io.rebound.core;

import io.rebound.core.spec.PlacementSpec;

/**
 * How many offers an ask passes up in the hope of a host or rack that it named, by stock's keys.
 */
public final class LocalityDelay {
  private LocalityDelay() {}

  /** How many more offers the ask will pass up before it takes a node that is this close. */
  public static int offersLeft(
      Ask ask, Reach reach, Locality locality, PlacementSpec spec, int nodes) {
    if (locality == Locality.HOST || !reach.rack() || spec.nodeLocalityDelay() < 0) {
      return 0;
    }
    long delay = beforeAnyNode(ask, spec, nodes);
    if (locality == Locality.RACK) {
      // One who would by now take any node has no reason to refuse a near one.
      long beforeRack = reach.host() ? spec.nodeLocalityDelay() : 0;
      delay = ask.isStrict() ? beforeRack : Math.min(delay, beforeRack);
    }
    return (int) Math.max(0, Math.min(delay, nodes) - ask.offersPassed);
  }

  private static long beforeAnyNode(Ask ask, PlacementSpec spec, int nodes) {
    if (spec.rackLocalityAdditionalDelay() >= 0) {
      return (long) spec.nodeLocalityDelay() + spec.rackLocalityAdditionalDelay();
    }
    // The more of the cluster it names, and the more it wants, the likelier that waiting pays.
    return (long) ask.count() * Math.min(ask.wantedAt().size(), nodes) / Math.max(1, nodes);
  }
}
