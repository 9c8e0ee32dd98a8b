/** Real clusters on loopback, and the jobs and clients that use them. */
@NullMarked
package io.rebound.testing.mini;

import org.jspecify.annotations.NullMarked;
