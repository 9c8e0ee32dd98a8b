package io.rebound.core.simulation;

/** A promise that the scheduler did not keep. */
final class Broken extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Which promise. A history is shortened only as long as it breaks the same one. */
  final String promise;

  Broken(String promise, String detail) {
    super(promise + ": " + detail);
    this.promise = promise;
  }

  static void unlessEqual(String promise, Object subject, Object found, Object expected) {
    if (!found.equals(expected)) {
      throw new Broken(promise, subject + " has " + found + ", but should have " + expected);
    }
  }
}
