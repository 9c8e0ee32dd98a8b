package io.rebound.testing;

import java.io.IOException;
import java.security.GeneralSecurityException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.MemoryRMStateStore;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.records.ApplicationStateData;
import org.apache.hadoop.yarn.server.webproxy.ProxyCA;
import org.apache.hadoop.yarn.util.Records;

/** A state store in memory that writes at once and outlives its ResourceManager. */
final class LastingStore extends MemoryRMStateStore {
  /** A ResourceManager that finds no authority makes one, which takes longer than most tests. */
  private static final ProxyCA AUTHORITY = newAuthority();

  LastingStore() {
    init(new Configuration(false));
    storeProxyCACert(AUTHORITY.getCaCert(), AUTHORITY.getCaKeyPair().getPrivate());
  }

  /** Stores on the calling thread. */
  @Override
  protected EventHandler<?> getRMStateStoreEventHandler() {
    return rmStateStoreEventHandler;
  }

  @Override
  protected void serviceStart() {}

  @Override
  public void stop() {}

  /** The store shares its records with applications, and one that has ended empties this field. */
  @Override
  public synchronized RMState loadState() throws Exception {
    RMState state = super.loadState();
    state.getApplicationState().values().stream()
        .map(ApplicationStateData::getApplicationSubmissionContext)
        .filter(context -> context.getAMContainerSpec() == null)
        .forEach(
            context -> context.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class)));
    return state;
  }

  private static ProxyCA newAuthority() {
    try {
      ProxyCA authority = new ProxyCA();
      authority.init();
      return authority;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
