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
    Resource resource =
        Resource.newInstance(amount.memoryMb(), (int) Math.min(amount.vcores(), Integer.MAX_VALUE));
    for (int type = BUILT_IN; type < amount.types(); type++) {
      resource.setResourceValue(type, amount.get(type));
    }
    return resource;
  }

  /** How many resource types the cluster schedules. */
  public static int types() {
    return ResourceUtils.getNumberOfCountableResourceTypes();
  }
}
