package io.rebound.core.machine;

import org.jspecify.annotations.Nullable;

/**
 * What a NodeManager says of its machine when it registers. Null is what it does not say.
 *
 * @param host the machine's name, without the port that a node's name may have
 * @param processors the logical ones, so each hyper-thread counts
 */
public record Hardware(String host, @Nullable Integer processors, @Nullable Long installedMb) {
  /** A figure of 0 or less is how a NodeManager says that it could not find out. */
  public static Hardware reported(String host, int processors, long installedMb) {
    return new Hardware(
        host, processors > 0 ? processors : null, installedMb > 0 ? installedMb : null);
  }
}
