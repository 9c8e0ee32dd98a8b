package io.rebound.testing.mini;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for a real cluster to reach a state. The limit is generous, for a busy machine's sake. */
public final class Wait {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration PAUSE = Duration.ofMillis(100);

  private Wait() {}

  public static void until(String what, Callable<Boolean> condition) throws Exception {
    untilEquals(what, true, condition);
  }

  public static <T> void untilEquals(String what, T expected, Callable<T> reading)
      throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (T actual = reading.call(); !expected.equals(actual); actual = reading.call()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError(
            "%s: expected %s but it is still %s after %d s"
                .formatted(what, expected, actual, PATIENCE.toSeconds()));
      }
      Thread.sleep(PAUSE.toMillis());
    }
  }
}
