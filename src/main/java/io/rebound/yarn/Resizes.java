package io.rebound.yarn;

import io.rebound.yarn.metrics.Amounts;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.UpdateContainerRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils;
import org.jspecify.annotations.Nullable;

/**
 * Clears the way for a master's changes to its containers. YARN's books go wrong when two changes
 * to one container overlap, so the later one replaces the earlier. Runs under the scheduler's lock.
 */
final class Resizes {
  private Resizes() {}

  static boolean isEmpty(ContainerUpdates updates) {
    return updates.getIncreaseRequests().isEmpty()
        && updates.getDecreaseRequests().isEmpty()
        && updates.getPromotionRequests().isEmpty()
        && updates.getDemotionRequests().isEmpty();
  }

  /** Takes out the changes that cannot be made, each with an error for the master. */
  static void prepare(YarnAttempt attempt, ContainerUpdates updates, Containers containers) {
    for (List<UpdateContainerRequest> changes :
        List.of(
            updates.getIncreaseRequests(),
            updates.getDecreaseRequests(),
            updates.getPromotionRequests(),
            updates.getDemotionRequests())) {
      changes.removeIf(change -> refuse(attempt, change));
      changes.forEach(change -> takeBackGrant(attempt, change.getContainerId(), containers));
    }
    for (UpdateContainerRequest demotion : updates.getDemotionRequests()) {
      attempt.asks.forgetIncreaseOf(attempt.getRMContainer(demotion.getContainerId()));
    }
  }

  /** Makes an increase or a promotion that the master has not collected an unmet ask again. */
  static void takeBackGrant(YarnAttempt attempt, ContainerId id, Containers containers) {
    RMContainer standIn = attempt.uncollectedGrant(id);
    if (standIn != null) {
      containers.end(standIn, SchedulerUtils.UPDATED_CONTAINER, RMContainerEventType.RELEASED);
    }
  }

  private static boolean refuse(YarnAttempt attempt, UpdateContainerRequest change) {
    String reason = whyNot(attempt, change);
    if (reason != null) {
      attempt.refuse(change, reason);
    }
    return reason != null;
  }

  private static @Nullable String whyNot(YarnAttempt attempt, UpdateContainerRequest change) {
    RMContainer container = attempt.getRMContainer(change.getContainerId());
    if (container == null) {
      return "INVALID_CONTAINER_ID";
    }
    // YARN would enlarge the container at once, past its node's room and every limit.
    if (change.getContainerUpdateType() == ContainerUpdateType.DECREASE_RESOURCE
        && !Amounts.of(change.getCapability())
            .fitsIn(Amounts.of(container.getAllocatedResource()))) {
      return "DECREASE_ASKS_FOR_MORE";
    }
    // YARN would promote the container, and charge its node only for the increase.
    if (change.getContainerUpdateType() == ContainerUpdateType.INCREASE_RESOURCE
        && container.getExecutionType() == ExecutionType.OPPORTUNISTIC) {
      return "PROMOTE_BEFORE_INCREASING";
    }
    if (change.getContainerUpdateType() == ContainerUpdateType.DEMOTE_EXECUTION_TYPE
        && attempt.getOpportunisticContainerContext() == null) {
      return "OPPORTUNISTIC_CONTAINERS_ARE_OFF";
    }
    return null;
  }
}
