/** Turns configured capacities into amounts of a partition. */
@NullMarked
package io.rebound.core.capacity;

import org.jspecify.annotations.NullMarked;
