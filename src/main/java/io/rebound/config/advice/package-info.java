/** What a valid configuration really gives each queue, and where that tends to surprise. */
@NullMarked
package io.rebound.config.advice;

import org.jspecify.annotations.NullMarked;
