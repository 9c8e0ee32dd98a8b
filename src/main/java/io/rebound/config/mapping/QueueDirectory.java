package io.rebound.config.mapping;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the rules need to know of a queue tree, whether it is being read or is running. */
public interface QueueDirectory {

  /** What a queue can hold. */
  enum Kind {
    LEAF,
    /** Has only the children that the file declares. */
    PARENT,
    /** Makes leaves on demand: {@code auto-create-child-queue}. */
    CREATES_LEAVES,
    /** Makes leaves and parents: {@code auto-queue-creation-v2}, or a parent made that way. */
    CREATES_QUEUES
  }

  /** The kind of the queue with this full path, or null if there is none. */
  @Nullable Kind kindOf(String path);

  /** The full paths of all queues, parents too, whose last part is this name. */
  List<String> pathsNamed(String shortName);

  /** The queue that a mistyped name or path probably means. Asked only while rules are read. */
  default Optional<String> nearest(String name) {
    return Optional.empty();
  }
}
