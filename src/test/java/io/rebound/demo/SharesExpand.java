package io.rebound.demo;

import io.rebound.testing.MiniCluster;
import io.rebound.testing.mini.SleepingJob;
import java.util.ArrayList;
import java.util.List;

/** Four users share a queue, and two of them finish. */
final class SharesExpand implements Scene {
  @Override
  public String title() {
    return "A user's share expands as others finish";
  }

  @Override
  public void play(MiniCluster cluster, Screen screen) throws Exception {
    screen.say("One queue has the whole cluster, and minimum-user-limit-percent is 25.");
    SleepingJob nightly = cluster.client().submit("nightly", Demo.SHARED).ask(Demo.SLOTS);
    Slots.watch(cluster, screen, "A nightly job fills it.", List.of(nightly));

    List<SleepingJob> jobs = new ArrayList<>();
    for (String user : List.of("alice", "bob", "carol", "dave")) {
      jobs.add(cluster.client().submit(user, Demo.SHARED).ask(100));
    }
    nightly.finish();
    Slots.watch(cluster, screen, "Four users each want 100 containers when it ends.", jobs);

    jobs.get(2).finish();
    Slots.watch(cluster, screen, "Carol's job finishes.", jobs);

    jobs.get(3).finish();
    Slots.watch(cluster, screen, "Dave's job finishes.", jobs);
  }
}
