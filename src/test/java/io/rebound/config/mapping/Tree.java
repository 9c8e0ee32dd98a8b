package io.rebound.config.mapping;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The queues that the mapping tests share. Two of them are called "batch". */
final class Tree implements QueueDirectory {
  private final Map<String, Kind> kinds = new TreeMap<>();

  Tree() {
    add(Kind.PARENT, "root", "root.prod", "root.dev");
    add(Kind.LEAF, "root.default", "root.prod.etl", "root.prod.batch", "root.dev.batch");
    add(Kind.CREATES_LEAVES, "root.users");
    add(Kind.CREATES_QUEUES, "root.teams");
  }

  Tree without(String path) {
    kinds.remove(path);
    return this;
  }

  private void add(Kind kind, String... paths) {
    List.of(paths).forEach(path -> kinds.put(path, kind));
  }

  @Override
  public Kind kindOf(String path) {
    return kinds.get(path);
  }

  @Override
  public List<String> pathsNamed(String shortName) {
    return kinds.keySet().stream().filter(path -> path.endsWith("." + shortName)).toList();
  }

  @Override
  public Optional<String> nearest(String name) {
    return name.endsWith("elt") ? Optional.of("root.prod.etl") : Optional.empty();
  }
}
