/** Checks the core's books against a recount of its containers, reservations and asks. */
@NullMarked
package io.rebound.core.audit;

import org.jspecify.annotations.NullMarked;
