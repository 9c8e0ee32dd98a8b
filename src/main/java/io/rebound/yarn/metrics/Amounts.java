package io.rebound.yarn.metrics;

import io.rebound.core.amount.Amount;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** Converts between YARN's resources and the core's amounts, which list types in the same order. */
public final class Amounts {
  private static final int BUILT_IN = 2;

  private Amounts() {}

  public static Amount of(Resource resource) {
    ResourceInformation[] values = resource.getResources();
    return values.length <= BUILT_IN
        ? Amount.of(resource.getMemorySize(), resource.getVirtualCores())
        : Amount.generate(Math.min(values.length, types()), type -> values[type].getValue());
  }

  public static Resource toResource(Amount amount) {
    Resource resource = Resource.newInstance(amount.memoryMb(), toInt(amount.vcores()));
    for (int type = BUILT_IN; type < amount.types(); type++) {
      resource.setResourceValue(type, amount.get(type));
    }
    return resource;
  }

  /** For a figure that YARN holds in an int, which the sum of a few large asks would wrap. */
  static int toInt(long figure) {
    return (int) Math.min(figure, Integer.MAX_VALUE);
  }

  /** How many resource types the cluster schedules. */
  public static int types() {
    return ResourceUtils.getNumberOfCountableResourceTypes();
  }
}
