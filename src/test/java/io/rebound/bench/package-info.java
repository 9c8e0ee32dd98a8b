/** The benchmark behind dev-support/bench. */
@NullMarked
package io.rebound.bench;

import org.jspecify.annotations.NullMarked;
