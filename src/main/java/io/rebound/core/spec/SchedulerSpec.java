package io.rebound.core.spec;

import io.rebound.core.amount.Amount;
import io.rebound.core.amount.Calculator;
import java.util.List;

/**
 * Everything that the core is configured with.
 *
 * @param resourceNames YARN's resource types in its order, starting with memory and vcores
 * @param legacyQueueMode stock's {@code legacy-queue-mode.enabled}, which changes the arithmetic
 */
public record SchedulerSpec(
    QueueSpec root,
    Calculator calculator,
    List<String> resourceNames,
    Amount minimumAllocation,
    boolean legacyQueueMode,
    ApplicationLimits applicationLimits,
    PlacementSpec placement,
    PreemptionSpec preemption) {}
