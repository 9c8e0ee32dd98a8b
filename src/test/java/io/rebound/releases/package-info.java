/** The packaged jar on each Hadoop release, and with Spark: {@code mvn -Preleases verify}. */
@NullMarked
package io.rebound.releases;

import org.jspecify.annotations.NullMarked;
