package io.rebound.core.spec;

/**
 * Delay scheduling, and the operator's caps on one heartbeat.
 *
 * @param nodeLocalityDelay offers passed up before another host of the rack will do; negative for
 *     no wait at all
 * @param rackLocalityAdditionalDelay further offers before any node will do; negative derives it
 * @param rackLocalityFullReset whether a rack-local container starts the wait again
 * @param containersPerHeartbeat {@link Integer#MAX_VALUE} unless the file sets a cap
 * @param offSwitchContainersPerHeartbeat {@link Integer#MAX_VALUE} unless the file sets a cap
 */
public record PlacementSpec(
    int nodeLocalityDelay,
    int rackLocalityAdditionalDelay,
    boolean rackLocalityFullReset,
    int containersPerHeartbeat,
    int offSwitchContainersPerHeartbeat) {

  public static final PlacementSpec DEFAULT =
      new PlacementSpec(40, -1, true, Integer.MAX_VALUE, Integer.MAX_VALUE);
}
