/** Each queue's figures, written under the scheduler's lock and read without it. */
@NullMarked
package io.rebound.yarn.metrics;

import org.jspecify.annotations.NullMarked;
