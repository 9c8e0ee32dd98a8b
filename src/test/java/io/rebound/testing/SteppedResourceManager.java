package io.rebound.testing;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.nodelabels.NodeAttributesManager;
import org.apache.hadoop.yarn.server.resourcemanager.MockRM;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceTrackerService;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.NodeAttributesManagerImpl;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;

/** A MockRM that writes no files and whose events run on the thread that drains them. */
final class SteppedResourceManager extends MockRM {
  private final Runnable drain;

  SteppedResourceManager(Configuration conf, RMStateStore store, Runnable drain) {
    super(conf, store);
    this.drain = drain;
  }

  SteppedDispatcher dispatcher() {
    return (SteppedDispatcher) getRMContext().getDispatcher();
  }

  @Override
  public void drainEvents() {
    drain.run();
  }

  @Override
  protected Dispatcher createDispatcher() {
    return new SteppedDispatcher();
  }

  @Override
  protected EventHandler<SchedulerEvent> createSchedulerEventDispatcher() {
    return dispatcher()::holdForScheduler;
  }

  /** MockRM's own never stops its timer, which keeps the whole ResourceManager on the heap. */
  @Override
  protected ResourceTrackerService createResourceTrackerService() {
    return new ResourceTrackerService(
        rmContext,
        nodesListManager,
        nmLivelinessMonitor,
        rmContext.getContainerTokenSecretManager(),
        rmContext.getNMTokenSecretManager()) {
      @Override
      protected void serviceStart() {}
    };
  }

  @Override
  protected NodeAttributesManager createNodeAttributesManager() {
    NodeAttributesManagerImpl unstored =
        new NodeAttributesManagerImpl() {
          @Override
          protected void initNodeAttributeStore(Configuration conf) {}

          @Override
          protected void initDispatcher(Configuration conf) {}

          @Override
          protected void startDispatcher() {}
        };
    unstored.setRMContext(getRMContext());
    return unstored;
  }
}
