package io.rebound.core.amount;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A fraction, 0 to 1, of each resource type. Types past the last one given repeat it. */
public final class Fractions {
  public static final Fractions NONE = uniform(0);
  public static final Fractions ALL = uniform(1);

  private final double[] byType;

  private Fractions(double[] byType) {
    this.byType = byType;
  }

  public static Fractions uniform(double fraction) {
    return new Fractions(new double[] {fraction});
  }

  public static Fractions generate(int types, IntToDoubleFunction fractionOfType) {
    double[] byType = new double[types];
    Arrays.setAll(byType, fractionOfType);
    return new Fractions(byType);
  }

  public double get(int type) {
    return byType[Math.min(type, byType.length - 1)];
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Fractions that && Arrays.equals(byType, that.byType);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(byType);
  }

  @Override
  public String toString() {
    return Arrays.toString(byType);
  }
}
