/** What NodeManagers report of their machines, and what YARN is told of time used. */
@NullMarked
package io.rebound.yarn.fleet;

import org.jspecify.annotations.NullMarked;
