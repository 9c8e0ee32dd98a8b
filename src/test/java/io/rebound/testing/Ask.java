package io.rebound.testing;

import static org.apache.hadoop.yarn.api.records.ResourceRequest.ANY;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.jspecify.annotations.Nullable;

/** A request for containers: one slot each and anywhere, unless it says otherwise. */
public final class Ask {
  private final int count;
  private final Resource size = MockCluster.slots(1);
  private final Set<String> hosts = new LinkedHashSet<>();
  private final Set<String> racks = new LinkedHashSet<>();
  private boolean relaxed = true;
  private int priority = 1;
  private @Nullable String label;

  private Ask(int count) {
    this.count = count;
  }

  public static Ask containers(int count) {
    return new Ask(count);
  }

  public Ask gb(int gb) {
    return mb(gb * 1024);
  }

  public Ask mb(int mb) {
    size.setMemorySize(mb);
    return this;
  }

  public Ask vcores(int vcores) {
    size.setVirtualCores(vcores);
    return this;
  }

  public Ask resource(String type, long amount) {
    size.setResourceValue(type, amount);
    return this;
  }

  /** Prefers this host, and after it its rack. May be given for several hosts. */
  public Ask onHost(String host) {
    hosts.add(host);
    return this;
  }

  public Ask onRack(String rack) {
    racks.add(rack);
    return this;
  }

  /** Accepts nothing but the hosts and racks named. */
  public Ask strictly() {
    relaxed = false;
    return this;
  }

  /** A lower number is served first. */
  public Ask priority(int priority) {
    this.priority = priority;
    return this;
  }

  public Ask label(String label) {
    this.label = label;
    return this;
  }

  int count() {
    return count;
  }

  /** The rows that AMRMClient would send while this many containers are missing. */
  public List<ResourceRequest> requests(long id, int missing) {
    List<ResourceRequest> rows = new ArrayList<>();
    Set<String> allRacks = new LinkedHashSet<>(racks);
    for (String host : hosts) {
      rows.add(row(id, host, missing, true));
      allRacks.add(Racks.of(host));
    }
    for (String rack : allRacks) {
      rows.add(row(id, rack, missing, relaxed || racks.contains(rack)));
    }
    rows.add(row(id, ANY, missing, relaxed));
    return rows;
  }

  private ResourceRequest row(long id, String place, int missing, boolean relax) {
    return ResourceRequest.newBuilder()
        .allocationRequestId(id)
        .priority(Priority.newInstance(priority))
        .resourceName(place)
        .capability(Resource.newInstance(size))
        .numContainers(missing)
        .relaxLocality(relax)
        .nodeLabelExpression(place.equals(ANY) ? label : null)
        .build();
  }
}
