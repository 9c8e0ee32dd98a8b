package io.rebound.core.amount;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * An immutable quantity of each resource type, in YARN's order: memory in MB, vcores, then custom
 * resources. A type that an amount does not mention is zero.
 */
public final class Amount {
  public static final int MEMORY = 0;
  public static final int VCORES = 1;

  private static final int BUILT_IN = 2;
  private static final long[] NO_CUSTOM = {};

  public static final Amount ZERO = of(0, 0);

  // The built-in types are fields, so that a cluster without custom ones touches no array.
  private final long memoryMb;
  private final long vcores;
  private final long[] custom;

  private Amount(long memoryMb, long vcores, long[] custom) {
    this.memoryMb = memoryMb;
    this.vcores = vcores;
    this.custom = custom;
  }

  public static Amount of(long memoryMb, long vcores) {
    return new Amount(memoryMb, vcores, NO_CUSTOM);
  }

  public static Amount of(long memoryMb, long vcores, long... custom) {
    int length = custom.length;
    while (length > 0 && custom[length - 1] == 0) {
      length--;
    }
    return new Amount(memoryMb, vcores, length == 0 ? NO_CUSTOM : Arrays.copyOf(custom, length));
  }

  /** The amount whose first {@code types} resources have the given values. */
  public static Amount generate(int types, IntToLongFunction valueOfType) {
    long memoryMb = valueOfType.applyAsLong(MEMORY);
    long vcores = valueOfType.applyAsLong(VCORES);
    if (types <= BUILT_IN) {
      return of(memoryMb, vcores);
    }
    long[] custom = new long[types - BUILT_IN];
    Arrays.setAll(custom, i -> valueOfType.applyAsLong(i + BUILT_IN));
    return of(memoryMb, vcores, custom);
  }

  public long memoryMb() {
    return memoryMb;
  }

  public long vcores() {
    return vcores;
  }

  /** How many resource types this amount mentions. All later ones are zero. */
  public int types() {
    return BUILT_IN + custom.length;
  }

  public long get(int type) {
    if (type < BUILT_IN) {
      return type == MEMORY ? memoryMb : vcores;
    }
    return type < types() ? custom[type - BUILT_IN] : 0;
  }

  public boolean isZero() {
    return memoryMb == 0 && vcores == 0 && custom.length == 0;
  }

  public Amount plus(Amount other) {
    return bothPlain(other)
        ? of(memoryMb + other.memoryMb, vcores + other.vcores)
        : generate(widest(other), type -> get(type) + other.get(type));
  }

  public Amount minus(Amount other) {
    return bothPlain(other)
        ? of(memoryMb - other.memoryMb, vcores - other.vcores)
        : generate(widest(other), type -> get(type) - other.get(type));
  }

  /** What is left after taking {@code other} away, never below zero in any resource. */
  public Amount less(Amount other) {
    return bothPlain(other)
        ? of(Math.max(0, memoryMb - other.memoryMb), Math.max(0, vcores - other.vcores))
        : generate(widest(other), type -> Math.max(0, get(type) - other.get(type)));
  }

  public Amount times(long count) {
    return custom.length == 0
        ? of(memoryMb * count, vcores * count)
        : generate(types(), type -> get(type) * count);
  }

  /** The smaller value of each resource. */
  public Amount min(Amount other) {
    if (fitsIn(other)) {
      return this;
    }
    return other.fitsIn(this)
        ? other
        : generate(widest(other), type -> Math.min(get(type), other.get(type)));
  }

  /** The larger value of each resource. */
  public Amount max(Amount other) {
    if (other.fitsIn(this)) {
      return this;
    }
    return fitsIn(other)
        ? other
        : generate(widest(other), type -> Math.max(get(type), other.get(type)));
  }

  /** Whether this is at most {@code room} in every resource, whichever calculator is in use. */
  public boolean fitsIn(Amount room) {
    if (memoryMb > room.memoryMb || vcores > room.vcores) {
      return false;
    }
    for (int type = widest(room) - 1; type >= BUILT_IN; type--) {
      if (get(type) > room.get(type)) {
        return false;
      }
    }
    return true;
  }

  boolean hasCustom() {
    return custom.length > 0;
  }

  Amount withBuiltIn(long newMemoryMb, long newVcores) {
    return new Amount(newMemoryMb, newVcores, custom);
  }

  private boolean bothPlain(Amount other) {
    return custom.length == 0 && other.custom.length == 0;
  }

  private int widest(Amount other) {
    return Math.max(types(), other.types());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Amount that
        && memoryMb == that.memoryMb
        && vcores == that.vcores
        && Arrays.equals(custom, that.custom);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * Long.hashCode(memoryMb) + Long.hashCode(vcores)) + Arrays.hashCode(custom);
  }

  @Override
  public String toString() {
    String rest = custom.length == 0 ? "" : ", " + Arrays.toString(custom);
    return "<" + memoryMb + " MB, " + vcores + " vcores" + rest + ">";
  }
}
