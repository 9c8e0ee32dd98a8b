/** Whole-number amounts of memory, vcores and custom resources. */
@NullMarked
package io.rebound.core.amount;

import org.jspecify.annotations.NullMarked;
