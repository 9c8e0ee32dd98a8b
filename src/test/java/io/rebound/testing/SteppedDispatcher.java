package io.rebound.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;

/**
 * The ResourceManager's two event queues without their threads. Events wait until someone asks for
 * them, so a story runs the same way every time and never sleeps.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // AsyncDispatcher's own signatures are raw.
final class SteppedDispatcher extends AsyncDispatcher {
  private final BlockingQueue<Event> events;
  private final BlockingQueue<SchedulerEvent> schedulerEvents = new LinkedBlockingQueue<>();

  SteppedDispatcher() {
    this(new LinkedBlockingQueue<>());
  }

  private SteppedDispatcher(BlockingQueue<Event> events) {
    super(events);
    this.events = events;
  }

  @Override
  protected void serviceStart() {}

  void holdForScheduler(SchedulerEvent event) {
    schedulerEvents.add(event);
  }

  /** Handles all the events that are not the scheduler's, and hands over those that are. */
  List<SchedulerEvent> runUpToScheduler() {
    for (Event event = events.poll(); event != null; event = events.poll()) {
      eventDispatchers.get(event.getType().getDeclaringClass()).handle(event);
    }
    List<SchedulerEvent> due = new ArrayList<>();
    schedulerEvents.drainTo(due);
    return due;
  }
}
