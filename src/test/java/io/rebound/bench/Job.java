package io.rebound.bench;

import io.rebound.testing.Ask;
import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import java.util.List;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ResourceRequest;

/** An application that is never satisfied: whenever it is given containers, it asks for more. */
final class Job {
  /** What one allocate call brought, and how long it took. */
  record News(int placed, int preempted, long nanos) {}

  private final MockApp app;
  private final Ask ask;
  private final int appetite;
  private int outstanding;

  Job(MockApp app, Ask ask, int appetite) {
    this.app = app;
    this.ask = ask;
    this.appetite = appetite;
  }

  MockApp app() {
    return app;
  }

  News heartbeat(boolean asking) {
    int wanted = asking ? appetite : 0;
    boolean changed = wanted != outstanding;
    List<ResourceRequest> rows = changed ? ask.requests(1, wanted) : List.of();
    AllocateResponse response = app.sendAllocate(request -> request.setAskList(rows));
    int placed = response.getAllocatedContainers().size();
    outstanding = Math.max(0, wanted - placed);
    long preempted =
        app.completed().stream()
            .filter(status -> status.getExitStatus() == ContainerExitStatus.PREEMPTED)
            .count();
    app.completed().clear();
    return new News(placed, (int) preempted, app.lastAllocateNanos());
  }

  /** Counted from what the master was given, not from the scheduler's books. */
  int slots() {
    return app.containers().stream()
        .mapToInt(held -> MockCluster.inSlots(held.getResource()))
        .sum();
  }
}
