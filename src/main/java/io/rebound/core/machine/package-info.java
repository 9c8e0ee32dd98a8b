/** What is known of the machine under one node: its hardware, its load and its speed. */
@NullMarked
package io.rebound.core.machine;

import org.jspecify.annotations.NullMarked;
