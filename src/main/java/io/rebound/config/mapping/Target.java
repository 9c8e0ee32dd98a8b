package io.rebound.config.mapping;

import io.rebound.config.mapping.QueueDirectory.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the queue name in a rule leads. */
sealed interface Target {

  /** A name that will do. */
  record Found(String path) implements Target {}

  /** A name that leads to no queue, and to none that could be made. */
  record Missing(String name) implements Target {}

  record Unusable(String why) implements Target {}

  /** The leaf for a name that has no variables left in it. */
  static Target leaf(String name, boolean create, QueueDirectory queues) {
    int lastDot = name.lastIndexOf('.');
    String trimmed =
        lastDot < 0
            ? name
            : name.substring(0, lastDot).trim() + "." + name.substring(lastDot + 1).trim();
    Target target = fullPath(trimmed, queues);
    if (!(target instanceof Found found)) {
      return target;
    }
    Kind kind = queues.kindOf(found.path());
    if (kind == null) {
      return create && canBeCreated(found.path(), queues) ? found : new Missing(found.path());
    }
    return kind == Kind.LEAF
        ? found
        : new Unusable(found.path() + " is a parent, and applications run only in leaves");
  }

  /** As much as can be known of a rule's queue before there is a submission. */
  static Target ofPattern(String pattern, QueueDirectory queues) {
    List<String> parts = parts(pattern);
    List<String> fixed = parts.stream().takeWhile(p -> !Variables.NAMES.contains(p)).toList();
    if (fixed.size() == parts.size()) {
      return leaf(String.join(".", parts), true, queues);
    }
    if (fixed.isEmpty()) {
      return new Found(pattern);
    }
    Target target = fullPath(String.join(".", fixed), queues);
    if (!(target instanceof Found parent)) {
      return target;
    }
    Kind kind = queues.kindOf(parent.path());
    if (kind == Kind.LEAF) {
      return new Unusable(parent.path() + " is a leaf, so no queue can be under it");
    }
    return kind != null || creates(queues.kindOf(parentOf(parent.path())))
        ? parent
        : new Missing(parent.path());
  }

  /** The parts of a path. As in stock, dots at its end are dropped. */
  static List<String> parts(String path) {
    return List.of(path.split("\\.", 0));
  }

  /** A path may start at any queue whose short name is unique. */
  private static Target fullPath(String name, QueueDirectory queues) {
    List<String> parts = List.of(name.split("\\.", -1));
    if (parts.contains("")) {
      return new Unusable("the queue name \"" + name + "\" has an empty part");
    }
    String first = parts.get(0);
    List<String> starts = first.equals("root") ? List.of(first) : queues.pathsNamed(first);
    return switch (starts.size()) {
      case 0 -> new Missing(name);
      case 1 -> new Found(starts.get(0) + name.substring(first.length()));
      default ->
          new Unusable(
              "%s could be %s or %s, so it needs its full path"
                  .formatted(first, starts.get(0), starts.get(1)));
    };
  }

  private static boolean canBeCreated(String path, QueueDirectory queues) {
    String parent = parentOf(path);
    Kind kind = queues.kindOf(parent);
    return kind == null ? queues.kindOf(parentOf(parent)) == Kind.CREATES_QUEUES : creates(kind);
  }

  private static boolean creates(@Nullable Kind kind) {
    return kind == Kind.CREATES_LEAVES || kind == Kind.CREATES_QUEUES;
  }

  private static String parentOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('.')));
  }
}
