package io.rebound.config.mapping;

import java.util.List;
import java.util.function.Supplier;

/**
 * An application on its way to a queue.
 *
 * @param groups the user's groups, the primary one first; asked at most once, and only if a rule
 *     needs them, because a directory server may be slow
 * @param requestedQueue as the client gave it; YARN puts {@code default} where it gave none
 */
public record Submission(
    String user, Supplier<List<String>> groups, String applicationName, String requestedQueue) {

  boolean namesAQueue() {
    return !requestedQueue.equals("default");
  }
}
