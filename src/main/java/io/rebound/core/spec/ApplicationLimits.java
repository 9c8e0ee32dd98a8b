package io.rebound.core.spec;

import java.util.Map;

/**
 * The cluster-wide limits on the number of applications.
 *
 * @param maximumApplications running and waiting together; more are refused
 * @param maxParallelAppsPerUser running at once for one user over all queues; more wait
 * @param maxParallelAppsByUser the users who have a limit of their own
 */
public record ApplicationLimits(
    int maximumApplications,
    int maxParallelAppsPerUser,
    Map<String, Integer> maxParallelAppsByUser) {

  public static final ApplicationLimits DEFAULT =
      new ApplicationLimits(10_000, Integer.MAX_VALUE, Map.of());

  public int maxParallelApps(String user) {
    return maxParallelAppsByUser.getOrDefault(user, maxParallelAppsPerUser);
  }
}
