/** Fixtures that run a scheduler inside a real ResourceManager. */
@NullMarked
package io.rebound.testing;

import org.jspecify.annotations.NullMarked;
