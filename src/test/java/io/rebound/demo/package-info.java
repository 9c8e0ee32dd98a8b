/** What {@code dev-support/demo} runs. */
@NullMarked
package io.rebound.demo;

import org.jspecify.annotations.NullMarked;
