/** The {@code rebound} command. Each verb is one subclass of {@link io.rebound.cli.Verb}. */
@NullMarked
package io.rebound.cli;

import org.jspecify.annotations.NullMarked;
