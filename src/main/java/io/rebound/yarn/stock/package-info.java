/** What stock answers at {@code /ws/v1/cluster/scheduler}, made from Rebound's figures. */
@NullMarked
package io.rebound.yarn.stock;

import org.jspecify.annotations.NullMarked;
