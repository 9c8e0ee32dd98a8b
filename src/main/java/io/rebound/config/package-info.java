/** Turns properties into a description of the queues, or into findings. */
@NullMarked
package io.rebound.config;

import org.jspecify.annotations.NullMarked;
