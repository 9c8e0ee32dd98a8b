/** Makes text and figures fit to show. */
@NullMarked
package io.rebound.text;

import org.jspecify.annotations.NullMarked;
