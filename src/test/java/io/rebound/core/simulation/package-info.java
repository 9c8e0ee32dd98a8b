/**
 * Plays seeded random histories on the core and on a naive reference scheduler side by side, and
 * checks every promise after every event. {@code docs/testing.md} describes the method.
 */
@NullMarked
package io.rebound.core.simulation;

import org.jspecify.annotations.NullMarked;
