/** Time used by applications, users and queues, measured and scaled, and the limits on it. */
@NullMarked
package io.rebound.core.usage;

import org.jspecify.annotations.NullMarked;
