/** Works out why an application waits, in values. It only reads the cluster. */
@NullMarked
package io.rebound.core.explain;

import org.jspecify.annotations.NullMarked;
