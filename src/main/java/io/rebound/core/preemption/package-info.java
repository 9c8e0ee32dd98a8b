/**
 * Takes lent capacity back. {@link io.rebound.core.preemption.Preemptor} is the way in. A round
 * decides on a forecast laid over the ledger, and changes the cluster only when it has finished.
 */
@NullMarked
package io.rebound.core.preemption;

import org.jspecify.annotations.NullMarked;
