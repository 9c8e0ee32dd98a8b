/** Puts an explanation into words, for JSON, terminals and an application's diagnostics. */
@NullMarked
package io.rebound.why;

import org.jspecify.annotations.NullMarked;
