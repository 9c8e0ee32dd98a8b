/** The ordered tree that lets a heartbeat skip whoever cannot be served. */
@NullMarked
package io.rebound.core.index;

import org.jspecify.annotations.NullMarked;
