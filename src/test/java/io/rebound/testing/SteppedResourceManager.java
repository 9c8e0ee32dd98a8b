package io.rebound.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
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
  private static final StateChangeRequestInfo BY_OPERATOR =
      new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER);

  private interface Transition {
    void run() throws IOException;
  }

  private final Runnable drain;

  SteppedResourceManager(Configuration conf, RMStateStore store, Runnable drain) {
    super(conf, store);
    this.drain = drain;
  }

  SteppedDispatcher dispatcher() {
    return (SteppedDispatcher) getRMContext().getDispatcher();
  }

  /** Without HA it is active already. */
  void takeOver() {
    transition(() -> getAdminService().transitionToActive(BY_OPERATOR));
  }

  SteppedResourceManager standBy() {
    transition(() -> getAdminService().transitionToStandby(BY_OPERATOR));
    return this;
  }

  private void transition(Transition change) {
    if (getRMContext().isHAEnabled()) {
      try {
        change.run();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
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
