package io.rebound.core.audit;

/**
 * A figure in the books that a recount does not bear out. The subject can hold users' text, so
 * whoever shows it makes it printable.
 */
public record Difference(String subject, String figure, String recorded, String expected) {
  public String text() {
    return subject + ": " + figure + " is " + recorded + ", but should be " + expected;
  }
}
