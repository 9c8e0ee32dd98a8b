package io.rebound.testing.mini;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.exceptions.YarnRuntimeException;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;

/**
 * A user's application whose 1 GB containers are real processes that sleep. Its master is unmanaged
 * and runs in this JVM, so it takes no slot. When a method returns, the ResourceManager has been
 * told.
 */
public final class SleepingJob implements AutoCloseable {
  public static final int SLOT_MB = 1024;

  private static final Resource SLOT = Resource.newInstance(SLOT_MB, 1);
  private static final String HOST_THAT_IS_GONE = "127.0.0.99";
  private static final int HEARTBEAT_MILLIS = 100;

  /** Sleeps for as long as this JVM lives, so even one that is killed leaves no process behind. */
  private static final String SLEEP =
      "while kill -0 %d; do sleep 10; done".formatted(ProcessHandle.current().pid());

  private final ApplicationId id;
  private final UserGroupInformation user;
  private final AMRMClient<ContainerRequest> resourceManager = AMRMClient.createAMRMClient();
  private final NMClient nodeManagers = NMClient.createNMClient();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> heartbeats;

  private final Deque<ContainerRequest> unmet = new ArrayDeque<>();

  /** Oldest first. */
  private final Deque<ContainerId> held = new ArrayDeque<>();

  SleepingJob(Configuration cluster, ApplicationId id, String name, Token<AMRMTokenIdentifier> key)
      throws Exception {
    this.id = id;
    user = UserGroupInformation.createRemoteUser(name);
    key.setService(ClientRMProxy.getAMRMTokenService(cluster));
    user.addToken(key);
    NMTokenCache tokens = new NMTokenCache();
    resourceManager.setNMTokenCache(tokens);
    nodeManagers.setNMTokenCache(tokens);
    nodeManagers.cleanupRunningContainersOnStop(false);
    asUser(
        () -> {
          resourceManager.init(cluster);
          resourceManager.start();
          nodeManagers.init(cluster);
          nodeManagers.start();
          resourceManager.registerApplicationMaster(Site.HOST, 0, "");
        });
    heartbeats =
        timer.scheduleWithFixedDelay(this::tick, HEARTBEAT_MILLIS, HEARTBEAT_MILLIS, MILLISECONDS);
  }

  public ApplicationId id() {
    return id;
  }

  public String user() {
    return user.getUserName();
  }

  /** Asks for this many more containers, anywhere. */
  public synchronized SleepingJob ask(int containers) throws Exception {
    for (int i = 0; i < containers; i++) {
      add(new ContainerRequest(SLOT, null, null, Priority.newInstance(1)));
    }
    return send();
  }

  /** Replaces its asks with one for a host that is not in the cluster, and will take no other. */
  public synchronized SleepingJob waitForHostThatIsGone() throws Exception {
    withdrawAsks();
    String[] hosts = {HOST_THAT_IS_GONE};
    add(new ContainerRequest(SLOT, hosts, null, Priority.newInstance(2), false));
    return send();
  }

  public synchronized SleepingJob stopAsking() throws Exception {
    withdrawAsks();
    return send();
  }

  /** Gives back its oldest containers. */
  public synchronized SleepingJob free(int containers) throws Exception {
    for (int i = 0; i < containers; i++) {
      resourceManager.releaseAssignedContainer(held.removeFirst());
    }
    return send();
  }

  /** The containers that it has started, and has neither freed nor been told have ended. */
  public synchronized int held() throws Exception {
    requireHeartbeats();
    return held.size();
  }

  /** Reports success, unless it has ended already. The cluster then stops its containers. */
  public synchronized void finish() throws Exception {
    requireHeartbeats();
    if (timer.isShutdown()) {
      return;
    }
    timer.shutdown();
    held.clear();
    asUser(
        () ->
            resourceManager.unregisterApplicationMaster(FinalApplicationStatus.SUCCEEDED, "", ""));
    close();
  }

  /** Falls silent, as a master that dies would. */
  @Override
  public void close() {
    timer.shutdownNow();
    nodeManagers.stop();
    resourceManager.stop();
  }

  private void add(ContainerRequest ask) {
    unmet.add(ask);
    resourceManager.addContainerRequest(ask);
  }

  private void withdrawAsks() {
    unmet.forEach(resourceManager::removeContainerRequest);
    unmet.clear();
  }

  private SleepingJob send() throws Exception {
    requireHeartbeats();
    asUser(this::heartbeat);
    return this;
  }

  /** Throws what ended the heartbeats, if a failure did. */
  private void requireHeartbeats() throws Exception {
    if (heartbeats.isDone() && !heartbeats.isCancelled()) {
      heartbeats.get();
    }
  }

  private synchronized void tick() {
    try {
      if (!timer.isShutdown()) {
        asUser(this::heartbeat);
      }
    } catch (YarnRuntimeException e) {
      // A ResourceManager that goes to standby interrupts the calls that it is serving.
      if (!String.valueOf(e.getMessage()).contains(InterruptedException.class.getName())) {
        throw e;
      }
    } catch (IOException | InterruptedException e) {
      // Closing interrupts a heartbeat that is under way.
      if (!timer.isShutdown()) {
        throw new IllegalStateException(id + " could not send a heartbeat", e);
      }
    }
  }

  private void heartbeat() throws IOException, YarnException {
    AllocateResponse answer = resourceManager.allocate(0);
    answer.getCompletedContainersStatuses().forEach(ended -> held.remove(ended.getContainerId()));
    for (Container container : answer.getAllocatedContainers()) {
      if (unmet.isEmpty() || !unmet.getFirst().getPriority().equals(container.getPriority())) {
        // Asks are totals, so one that crosses a grant on the wire brings a container too many.
        resourceManager.releaseAssignedContainer(container.getId());
      } else {
        resourceManager.removeContainerRequest(unmet.removeFirst());
        nodeManagers.startContainer(
            container,
            ContainerLaunchContext.newInstance(
                Map.of(), Map.of(), List.of(SLEEP), null, null, null));
        held.add(container.getId());
      }
    }
  }

  private interface Call {
    void run() throws IOException, YarnException;
  }

  private void asUser(Call call) throws IOException, InterruptedException {
    user.doAs(
        (PrivilegedExceptionAction<Call>)
            () -> {
              call.run();
              return call;
            });
  }
}
