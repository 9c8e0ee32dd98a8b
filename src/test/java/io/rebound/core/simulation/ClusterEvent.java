package io.rebound.core.simulation;

import io.rebound.core.Application;
import io.rebound.core.Cluster;
import io.rebound.core.Partition;
import io.rebound.core.amount.Amount;
import io.rebound.core.simulation.Model.Job;
import io.rebound.core.simulation.Model.Machine;
import io.rebound.core.spec.SchedulerSpec;
import java.util.List;
import java.util.Set;

/** What happens to the cluster as a whole. */
sealed interface ClusterEvent extends Event {
  /** A node joins, or returns empty after it was lost. */
  record Join(String node, String host, String rack, String label, Amount total)
      implements ClusterEvent {
    @Override
    public void happen(Simulation simulation) {
      if (simulation.model.machine(node) == null) {
        simulation.model.machines.add(
            new Machine(simulation.cluster.addNode(node, host, rack, label, total)));
      }
    }

    /** A maximum of a resource that the partition did not have begins to bind. */
    @Override
    public boolean overridesLimits() {
      return true;
    }
  }

  record Submit(String application, String user, String queue, int priority)
      implements ClusterEvent {
    @Override
    public void happen(Simulation simulation) {
      Branch leaf = simulation.model.root.leaf(queue);
      if (leaf != null) {
        Application twin =
            simulation.cluster.submit(application, user, simulation.twinOf(leaf), priority);
        simulation.model.jobs.add(new Job(twin, leaf));
      }
    }
  }

  /** An edit that would strand an application must be refused, and change nothing. */
  record Edit(SchedulerSpec spec) implements ClusterEvent {
    @Override
    public void happen(Simulation simulation) {
      Branch root = new Branch(spec.root(), null);
      boolean safe =
          Model.first(simulation.model.jobs, job -> root.leaf(job.leaf.spec.path()) == null)
              == null;
      Broken.unlessEqual("Edits", "the edit's acceptance", isTakenBy(simulation.cluster), safe);
      if (safe) {
        simulation.model.configure(spec);
      }
    }

    private boolean isTakenBy(Cluster cluster) {
      try {
        cluster.configure(spec);
        return true;
      } catch (IllegalArgumentException refused) {
        return false;
      }
    }

    @Override
    public boolean overridesLimits() {
      return true;
    }

    @Override
    public String toString() {
      return "Edit to " + Specs.describe(spec);
    }
  }

  record Share(String label, boolean shared) implements ClusterEvent {
    @Override
    public void happen(Simulation simulation) {
      simulation.cluster.setShared(label, shared);
      simulation.model.sharedLabels.remove(label);
      if (shared && !label.equals(Partition.DEFAULT)) {
        simulation.model.sharedLabels.add(label);
      }
    }

    @Override
    public boolean overridesLimits() {
      return !shared;
    }
  }

  record ReviewWaiting() implements ClusterEvent {
    @Override
    public void happen(Simulation simulation) {
      simulation.cluster.reviewWaitingApplications();
    }
  }

  record Preempt(long afterMs) implements ClusterEvent {
    @Override
    public void happen(Simulation simulation) {
      simulation.nowMs += afterMs;
      simulation.preemption.round();
    }
  }

  record Restart() implements ClusterEvent {
    @Override
    public void happen(Simulation simulation) {
      simulation.restart();
    }
  }

  record LateCalls() implements ClusterEvent {
    @Override
    public void happen(Simulation simulation) {
      simulation.lateCalls.forEach(Runnable::run);
      simulation.lateCalls.clear();
    }
  }

  /** Rounds of heartbeats until every wait must have run out, after which no excuse is left. */
  record Settle() implements ClusterEvent {
    private static final int MOST_ROUNDS = 1000;

    @Override
    public void happen(Simulation simulation) {
      List<Machine> machines = simulation.model.machines;
      for (int round = 0, quietRounds = 0; quietRounds <= machines.size() + 1; round++) {
        if (round == MOST_ROUNDS) {
          throw new Broken("No idle slot", "heartbeats never come to rest");
        }
        boolean quiet = Model.count(machines, simulation::heartbeat) == 0;
        quietRounds = quiet ? quietRounds + 1 : 0;
      }
      machines.forEach(
          machine -> Promises.idlesOnlyForStatedWaits(simulation.model, machine, Set.of()));
    }
  }

  /**
   * Events with no check between them, since checking makes the core bring its index up to date.
   */
  record Burst(List<Event> events) implements ClusterEvent {
    @Override
    public void happen(Simulation simulation) {
      events.forEach(simulation::happen);
    }

    @Override
    public boolean overridesLimits() {
      return events.stream().anyMatch(Event::overridesLimits);
    }
  }
}
