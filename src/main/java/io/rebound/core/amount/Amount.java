package io.rebound.core.amount;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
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
    return new Amount(memoryMb, vcores, trimmed(custom.clone()));
  }

  /** The amount whose first {@code types} resources have the given values. */
  public static Amount generate(int types, IntToLongFunction valueOfType) {
    long memoryMb = valueOfType.applyAsLong(MEMORY);
    long vcores = valueOfType.applyAsLong(VCORES);
    if (types <= BUILT_IN) {
      return of(memoryMb, vcores);
    }
    long[] custom = new long[types - BUILT_IN];
    for (int i = 0; i < custom.length; i++) {
      custom[i] = valueOfType.applyAsLong(i + BUILT_IN);
    }
    return new Amount(memoryMb, vcores, trimmed(custom));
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
    return new Amount(
        memoryMb + other.memoryMb,
        vcores + other.vcores,
        other.hasCustom() ? combineCustom(other, Long::sum) : custom);
  }

  public Amount minus(Amount other) {
    return new Amount(
        memoryMb - other.memoryMb,
        vcores - other.vcores,
        other.hasCustom() ? combineCustom(other, (own, taken) -> own - taken) : custom);
  }

  /** What is left after taking {@code other} away, never below zero in any resource. */
  public Amount less(Amount other) {
    return new Amount(
        leftOf(memoryMb, other.memoryMb),
        leftOf(vcores, other.vcores),
        hasCustom() || other.hasCustom() ? combineCustom(other, Amount::leftOf) : NO_CUSTOM);
  }

  public Amount times(long count) {
    return hasCustom()
        ? generate(types(), type -> get(type) * count)
        : of(memoryMb * count, vcores * count);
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

  private long[] combineCustom(Amount other, LongBinaryOperator operator) {
    long[] combined = new long[widest(other) - BUILT_IN];
    for (int i = 0; i < combined.length; i++) {
      combined[i] = operator.applyAsLong(get(BUILT_IN + i), other.get(BUILT_IN + i));
    }
    return trimmed(combined);
  }

  /** Without the zeros at its end, so that equal amounts have equal arrays. */
  private static long[] trimmed(long[] custom) {
    int length = custom.length;
    while (length > 0 && custom[length - 1] == 0) {
      length--;
    }
    if (length == 0) {
      return NO_CUSTOM;
    }
    return length == custom.length ? custom : Arrays.copyOf(custom, length);
  }

  private static long leftOf(long own, long taken) {
    return Math.max(0, own - taken);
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
