/** Users' and operators' stories on real clusters, with real containers. */
@NullMarked
package io.rebound.stories;

import org.jspecify.annotations.NullMarked;
