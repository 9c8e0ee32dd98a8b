package io.rebound.yarn;

import io.rebound.core.Ask;
import io.rebound.core.Cluster;
import io.rebound.core.Partition;
import io.rebound.core.Placement;
import io.rebound.core.Request;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.RejectedSchedulingRequest;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import org.jspecify.annotations.Nullable;

/**
 * Copies an attempt's asks and blacklist from YARN's books, which are the truth, into the core.
 *
 * <p>Both change under the scheduler's lock, but for one case: a master that only restates its asks
 * changes YARN's books {@link #updateAhead ahead} of the core. Until the core has caught up, each
 * container that it places is checked against them.
 */
final class AskMirror {
  private final YarnAttempt attempt;
  private final Cluster cluster;
  private final AskReader reader;

  /** YARN keeps the ResourceManager's list for the master's container, but does not hand it out. */
  private final Set<String> masterBlacklist = new HashSet<>();

  /**
   * The keys whose asks are newer in YARN's books than in the core. The attempt's lock guards it.
   */
  private final Set<SchedulerRequestKey> ahead = new LinkedHashSet<>();

  /** The labels that the core and the present queue's metrics are set up for. The same lock. */
  private final Set<String> knownLabels = new HashSet<>();

  private volatile boolean blacklistIsTheMasters = true;
  private boolean hasAskedForIncrease;
  private volatile boolean hasConstraints;

  AskMirror(YarnAttempt attempt, Cluster cluster) {
    this.attempt = attempt;
    this.cluster = cluster;
    this.reader = new AskReader(attempt);
  }

  private static Ask.Key keyOf(SchedulerRequestKey key) {
    ContainerId resizes = key.getContainerToUpdate();
    return new Ask.Key(
        key.getPriority().getPriority(),
        key.getAllocationRequestId(),
        resizes == null ? null : resizes.toString());
  }

  /** Gives YARN what the master has sent, and copies the outcome, even if YARN refuses a part. */
  void update(List<ResourceRequest> requests, List<SchedulingRequest> constrained) {
    if (requests.isEmpty() && constrained.isEmpty()) {
      return;
    }
    hasConstraints |= !constrained.isEmpty();
    try {
      attempt.locked(() -> enter(requests, constrained));
    } finally {
      catchUp();
    }
  }

  /**
   * Gives YARN the asks without the scheduler's lock, unless they need it, and says whether it did.
   * The caller then has the core {@link #catchUp}, even if YARN has refused a part.
   */
  boolean updateAhead(List<ResourceRequest> requests) {
    return attempt.whileLocked(
        () -> {
          boolean plain =
              !blacklistIsTheMasters
                  && (requests.isEmpty() || !hasConstraints)
                  && requests.stream().allMatch(this::hasKnownLabel);
          if (plain && !requests.isEmpty()) {
            enter(requests, List.of());
          }
          return plain;
        });
  }

  boolean hasAskedForIncrease() {
    return hasAskedForIncrease;
  }

  boolean isAhead() {
    return attempt.whileLocked(() -> !ahead.isEmpty());
  }

  void catchUp() {
    attempt.locked(
        () -> {
          List<SchedulerRequestKey> keys = List.copyOf(ahead);
          ahead.clear();
          // Once it has stopped, the core's asks may be the next attempt's.
          if (!attempt.isStopped()) {
            keys.forEach(this::copy);
          }
        });
  }

  /** Whether YARN's books have an ask for what the core has placed. Hold the attempt's lock. */
  boolean stillWants(Placement placement) {
    SchedulerRequestKey key = placement.ask().attachment(SchedulerRequestKey.class);
    if (ahead.isEmpty() || !ahead.contains(key)) {
      return true;
    }
    Request now = reader.read(key);
    return now.count() > 0
        && now.size().equals(placement.container().size())
        && now.label().equals(placement.ask().partition().label())
        && now.places().localityOn(placement.container().node()) == placement.locality();
  }

  /** For a move. Hold the attempt's lock. */
  void forgetLabels() {
    knownLabels.clear();
  }

  void updateBlacklist(List<String> additions, List<String> removals) {
    boolean forMaster = attempt.isWaitingForAMContainer();
    if (additions.isEmpty() && removals.isEmpty() && forMaster == blacklistIsTheMasters) {
      return;
    }
    attempt.updateBlacklist(additions, removals);
    if (forMaster) {
      masterBlacklist.addAll(additions);
      removals.forEach(masterBlacklist::remove);
    }
    blacklistIsTheMasters = forMaster;
    cluster.setBlacklist(attempt.core, forMaster ? masterBlacklist : attempt.getBlacklistedNodes());
  }

  /** For a change whose keys are not known. */
  void copyAll() {
    Set<SchedulerRequestKey> keys = new LinkedHashSet<>(attempt.getSchedulerKeys());
    attempt.core.asks().forEach(ask -> keys.add(ask.attachment(SchedulerRequestKey.class)));
    keys.forEach(this::copy);
  }

  void copy(SchedulerRequestKey key) {
    hasAskedForIncrease |= key.getContainerToUpdate() != null;
    attempt.locked(
        () -> {
          Ask ask = state(key, reader.read(key));
          if (ask != null && !ask.isMaster() && key.getContainerToUpdate() == null) {
            knownLabels.add(ask.partition().label());
          }
        });
  }

  @Nullable Ask state(SchedulerRequestKey key, Request request) {
    Ask.Key own = keyOf(key);
    boolean isNew = attempt.core.ask(own) == null;
    Ask ask = cluster.ask(attempt.core, own, request);
    // YARN's books keep the first of equal keys too, and find that one fastest.
    if (ask != null && isNew) {
      ask.attach(key);
    }
    return ask;
  }

  /**
   * Withdraws the ask to enlarge or promote a container that has ended. YARN would keep it for
   * good.
   */
  void forgetIncreaseOf(RMContainer container) {
    if (!hasAskedForIncrease) {
      return;
    }
    SchedulerRequestKey original = container.getAllocatedSchedulerKey();
    SchedulerRequestKey key =
        new SchedulerRequestKey(
            original.getPriority(), original.getAllocationRequestId(), container.getContainerId());
    if (attempt.getAppSchedulingInfo().getAppPlacementAllocator(key) != null) {
      Resource nothing = Resource.newInstance(0, 0);
      replace(
          key,
          List.of(ResourceRequest.newInstance(key.getPriority(), ResourceRequest.ANY, nothing, 0)));
    }
  }

  /** Sets an ask in both books under a key that its rows cannot name, as an increase's is. */
  void replace(SchedulerRequestKey key, List<ResourceRequest> rows) {
    Map<String, ResourceRequest> byPlace = new HashMap<>();
    rows.forEach(row -> byPlace.put(row.getResourceName(), row));
    attempt.getAppSchedulingInfo().updateResourceRequests(Map.of(key, byPlace), false);
    copy(key);
  }

  /** The constrained asks that YARN has given up on. */
  List<RejectedSchedulingRequest> rejected() {
    return hasConstraints ? attempt.getAppSchedulingInfo().getRejectedRequest() : List.of();
  }

  /** YARN's books would take a count below zero off the pending figures. */
  private void enter(List<ResourceRequest> requests, List<SchedulingRequest> constrained) {
    for (ResourceRequest request : requests) {
      request.setNumContainers(Math.max(0, request.getNumContainers()));
      ahead.add(SchedulerRequestKey.create(request));
    }
    for (SchedulingRequest request : constrained) {
      ResourceSizing sizing = request.getResourceSizing();
      if (sizing != null) {
        sizing.setNumAllocations(Math.max(0, sizing.getNumAllocations()));
      }
      ahead.add(SchedulerRequestKey.create(request));
    }
    attempt.updateResourceRequests(requests);
    attempt.updateSchedulingRequests(constrained);
  }

  /** Only the row for any node has a label that counts. */
  private boolean hasKnownLabel(ResourceRequest row) {
    return !row.getResourceName().equals(ResourceRequest.ANY)
        || knownLabels.contains(
            Objects.requireNonNullElse(row.getNodeLabelExpression(), Partition.DEFAULT));
  }
}
