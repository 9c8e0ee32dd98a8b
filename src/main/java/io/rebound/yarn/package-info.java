/** The adapter: YARN's events and calls in, containers and events out. It owns the one lock. */
@NullMarked
package io.rebound.yarn;

import org.jspecify.annotations.NullMarked;
