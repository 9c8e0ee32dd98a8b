package io.rebound.testing;

import java.lang.reflect.Method;
import java.util.List;
import org.apache.hadoop.net.DNSToSwitchMapping;
import org.apache.hadoop.yarn.util.RackResolver;

/** The mock cluster's topology: host 127.R.x.y is in /rackR, so nothing is ever looked up. */
public final class Racks implements DNSToSwitchMapping {
  public static String name(int rack) {
    return "/rack" + rack;
  }

  static String host(int rack, int number) {
    return "127." + rack + "." + number / 256 + "." + number % 256;
  }

  /** The rack of a host, whether or not the host is in the cluster. */
  public static String of(String host) {
    return name(Integer.parseInt(host.split("\\.")[1]));
  }

  /** YARN keeps the first topology that it sees for the life of the JVM. */
  static void forgetTopology() {
    try {
      Method reset = RackResolver.class.getDeclaredMethod("reset");
      reset.setAccessible(true);
      reset.invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public List<String> resolve(List<String> hosts) {
    return hosts.stream().map(Racks::of).toList();
  }

  @Override
  public void reloadCachedMappings() {}

  @Override
  public void reloadCachedMappings(List<String> hosts) {}
}
