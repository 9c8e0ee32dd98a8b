/** Queue mappings: the rules that choose a queue for a submitted application. */
@NullMarked
package io.rebound.config.mapping;

import org.jspecify.annotations.NullMarked;
