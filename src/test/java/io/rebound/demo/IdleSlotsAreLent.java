package io.rebound.demo;

import io.rebound.testing.MiniCluster;
import io.rebound.testing.mini.SleepingJob;
import java.util.List;

/** One user asks for what cannot be given, and another could use the room. */
final class IdleSlotsAreLent implements Scene {
  @Override
  public String title() {
    return "A share that its user cannot use";
  }

  @Override
  public void play(MiniCluster cluster, Screen screen) throws Exception {
    SleepingJob bob = cluster.client().submit("bob", Demo.SHARED).waitForHostThatIsGone();
    SleepingJob alice = cluster.client().submit("alice", Demo.SHARED).ask(100);
    Slots.watch(
        cluster,
        screen,
        "Bob waits for a host that is gone. Alice wants 100 containers anywhere.",
        List.of(alice, bob));
  }
}
