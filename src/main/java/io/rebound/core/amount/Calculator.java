package io.rebound.core.amount;

/** Which resources count when amounts are compared: the {@code resource-calculator} setting. */
public enum Calculator {
  /** DefaultResourceCalculator: memory alone. Other resources are recorded but never bind. */
  MEMORY,
  /** DominantResourceCalculator: every resource. */
  DOMINANT;

  /** How many of the first {@code types} resource types count. */
  public int counted(int types) {
    return this == MEMORY ? 1 : types;
  }

  public boolean fits(Amount size, Amount room) {
    return this == MEMORY ? size.memoryMb() <= room.memoryMb() : size.fitsIn(room);
  }

  /** How many containers of {@code size} fit in {@code room}. */
  public long howManyFit(Amount size, Amount room) {
    long count = Long.MAX_VALUE;
    for (int type = 0; type < counted(size.types()); type++) {
      if (size.get(type) > 0) {
        count = Math.min(count, Math.max(0, room.get(type)) / size.get(type));
      }
    }
    return count;
  }

  /** The largest fraction of {@code total} that {@code amount} is in any resource that counts. */
  public double fractionOf(Amount amount, Amount total) {
    double largest = 0;
    for (int type = 0; type < counted(amount.types()); type++) {
      if (total.get(type) > 0) {
        largest = Math.max(largest, (double) amount.get(type) / total.get(type));
      }
    }
    return largest;
  }

  /**
   * The dominant fraction of {@code total} that {@code amount} is, expressed as that fraction of
   * the total's memory. Memory thus weighs exactly its own MB, with no rounding.
   */
  public double weighMb(Amount amount, Amount total) {
    double heaviest = (double) amount.memoryMb();
    for (int type = 1; type < counted(amount.types()); type++) {
      if (total.get(type) > 0) {
        heaviest =
            Math.max(heaviest, (double) amount.get(type) * total.memoryMb() / total.get(type));
      }
    }
    return heaviest;
  }
}
