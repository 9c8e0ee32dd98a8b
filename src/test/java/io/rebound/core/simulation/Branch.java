package io.rebound.core.simulation;

import io.rebound.core.simulation.Model.Job;
import io.rebound.core.spec.QueueSpec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue of the reference scheduler, whose capacities are percentages. */
final class Branch {
  final QueueSpec spec;
  final @Nullable Branch parent;
  final List<Branch> children = new ArrayList<>();

  /** Itself and all below it. */
  final List<Branch> family = new ArrayList<>();

  Branch(QueueSpec spec, @Nullable Branch parent) {
    this.spec = spec;
    this.parent = parent;
    family.add(this);
    for (QueueSpec childSpec : spec.children()) {
      Branch child = new Branch(childSpec, this);
      children.add(child);
      family.addAll(child.family);
    }
  }

  boolean isLeaf() {
    return spec.kind() instanceof QueueSpec.Leaf;
  }

  QueueSpec.Leaf rules() {
    return (QueueSpec.Leaf) spec.kind();
  }

  @Nullable Branch leaf(String path) {
    return Model.first(family, queue -> queue.isLeaf() && queue.spec.path().equals(path));
  }

  boolean holds(Job job) {
    Branch at = job.leaf;
    while (at != null && at != this) {
      at = at.parent;
    }
    return at == this;
  }

  /** Its guarantee, as a fraction of the partition. */
  double capacity(String label) {
    return parent == null
        ? 1
        : parent.capacity(label) * spec.capacity(label).guarantee().get(0).value() / 100;
  }

  /** Its maximum, as a fraction. Without keys for a label it has none of an exclusive one. */
  double maximum(String label, boolean shared) {
    if (parent == null) {
      return 1;
    }
    return !shared && !spec.capacities().containsKey(label)
        ? 0
        : parent.maximum(label, shared) * spec.capacity(label).maximum().get(0).value() / 100;
  }

  @Override
  public String toString() {
    return spec.path();
  }
}
