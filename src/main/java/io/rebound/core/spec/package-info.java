/** The validated, immutable description of the queues that the core runs on. */
@NullMarked
package io.rebound.core.spec;

import org.jspecify.annotations.NullMarked;
