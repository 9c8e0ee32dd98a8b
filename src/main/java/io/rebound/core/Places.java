package io.rebound.core;

import java.util.Map;
import java.util.Set;

/**
 * The hosts and racks that a request names. As in YARN, a host counts only beside its rack.
 *
 * @param counts how many containers are wanted on each host and rack, all above zero
 * @param strictRacks the racks where only a named host will do
 * @param relaxed whether a node outside the named racks will do
 */
public record Places(Map<String, Integer> counts, Set<String> strictRacks, boolean relaxed) {
  public static final Places ANYWHERE = new Places(Map.of(), Set.of(), true);
}
