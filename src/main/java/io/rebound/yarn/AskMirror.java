package io.rebound.yarn;

import io.rebound.core.Ask;
import io.rebound.core.Cluster;
import io.rebound.core.Node;
import io.rebound.core.Places;
import io.rebound.core.Request;
import io.rebound.core.amount.Amount;
import io.rebound.yarn.metrics.Amounts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.RejectedSchedulingRequest;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.SchedulingMode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.PendingAsk;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.AppPlacementAllocator;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import org.jspecify.annotations.Nullable;

/**
 * Copies an attempt's asks and blacklist from YARN's books, which are the truth, into the core.
 * Both change only under the scheduler's lock, so the core never decides on an ask that is out of
 * date.
 */
final class AskMirror {
  private final YarnAttempt attempt;
  private final Cluster cluster;

  /** YARN keeps the ResourceManager's list for the master's container, but does not hand it out. */
  private final Set<String> masterBlacklist = new HashSet<>();

  private boolean blacklistIsTheMasters = true;
  private boolean hasAskedForIncrease;
  private volatile boolean hasConstraints;

  AskMirror(YarnAttempt attempt, Cluster cluster) {
    this.attempt = attempt;
    this.cluster = cluster;
  }

  static Ask.Key keyOf(SchedulerRequestKey key) {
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
    Set<SchedulerRequestKey> keys = new LinkedHashSet<>();
    // YARN's books would take a count below zero off the pending figures.
    for (ResourceRequest request : requests) {
      request.setNumContainers(Math.max(0, request.getNumContainers()));
      keys.add(SchedulerRequestKey.create(request));
    }
    for (SchedulingRequest request : constrained) {
      ResourceSizing sizing = request.getResourceSizing();
      if (sizing != null) {
        sizing.setNumAllocations(Math.max(0, sizing.getNumAllocations()));
      }
      keys.add(SchedulerRequestKey.create(request));
    }
    hasConstraints |= !constrained.isEmpty();
    try {
      attempt.updateResourceRequests(requests);
      attempt.updateSchedulingRequests(constrained);
    } finally {
      keys.forEach(this::copy);
    }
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
    state(key, requestFor(key));
  }

  @Nullable Ask state(SchedulerRequestKey key, Request request) {
    Ask ask = cluster.ask(attempt.core, keyOf(key), request);
    if (ask != null) {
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

  private Request requestFor(SchedulerRequestKey key) {
    AppPlacementAllocator<SchedulerNode> books =
        attempt.getAppSchedulingInfo().getAppPlacementAllocator(key);
    PendingAsk pending = books == null ? PendingAsk.ZERO : books.getPendingAsk(ResourceRequest.ANY);
    // One that YARN has refused leaves books without a label.
    if (books == null || pending.getCount() <= 0) {
      return Request.NOTHING;
    }
    String label = books.getPrimaryRequestedNodePartition().trim();
    Amount size = Amounts.of(pending.getPerAllocationResource());
    if (key.getContainerToUpdate() != null) {
      return increase(key.getContainerToUpdate(), label, size, pending.getCount());
    }
    Predicate<Node> constraint =
        books.getSchedulingRequest() == null ? null : node -> meetsConstraint(key, label, node);
    return new Request(
        label,
        size,
        pending.getCount(),
        attempt.isWaitingForAMContainer(),
        placesIn(books.getResourceRequests()),
        constraint);
  }

  /** An increase is an ask for the difference, on the container's own node. */
  private Request increase(ContainerId id, String label, Amount size, int count) {
    RMContainer container = attempt.getRMContainer(id);
    Node node = container == null ? null : attempt.coreNode(container.getNodeId());
    if (node == null) {
      return Request.NOTHING;
    }
    Places places = new Places(Map.of(node.host(), 1, node.rack(), 1), Set.of(node.rack()), false);
    // An opportunistic container has no label of its own, and a node's may have changed.
    String there =
        attempt.core.queue().spec().mayUse(node.partition().label())
            ? node.partition().label()
            : label;
    return new Request(there, size, count, false, places, node::equals);
  }

  private boolean meetsConstraint(SchedulerRequestKey key, String label, Node node) {
    SchedulingMode mode =
        node.partition().label().equals(label)
            ? SchedulingMode.RESPECT_PARTITION_EXCLUSIVITY
            : SchedulingMode.IGNORE_PARTITION_EXCLUSIVITY;
    // It runs inside the core's search, where one application's fault would stop everyone's turn.
    boolean[] meets = {false};
    boolean evaluated =
        Guard.survive(
            attempt.getApplicationId(),
            () ->
                meets[0] =
                    attempt
                        .getAppSchedulingInfo()
                        .precheckNode(key, YarnNode.of(node), mode, Optional.empty()));
    if (!evaluated) {
      // YARN then rejects it after its retries. Otherwise it would fail in every heartbeat.
      attempt.getAppSchedulingInfo().getAppPlacementAllocator(key).incrementPlacementAttempt();
    }
    return meets[0];
  }

  private static Places placesIn(Map<String, ResourceRequest> requests) {
    ResourceRequest any = requests.get(ResourceRequest.ANY);
    boolean relaxed = any == null || any.getRelaxLocality();
    if (requests.size() <= 1 && relaxed) {
      return Places.ANYWHERE;
    }
    Map<String, Integer> counts = new HashMap<>();
    Set<String> strict = new HashSet<>();
    requests.forEach(
        (place, request) -> {
          if (!place.equals(ResourceRequest.ANY) && request.getNumContainers() > 0) {
            counts.put(place, request.getNumContainers());
            if (!request.getRelaxLocality()) {
              strict.add(place);
            }
          }
        });
    return new Places(counts, strict, relaxed);
  }
}
