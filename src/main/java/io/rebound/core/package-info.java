/**
 * The scheduler as a deterministic state machine, with no threads, locks, clock or I/O. Everything
 * is changed through {@link io.rebound.core.Cluster}; the public methods of the other classes only
 * read.
 */
@NullMarked
package io.rebound.core;

import org.jspecify.annotations.NullMarked;
