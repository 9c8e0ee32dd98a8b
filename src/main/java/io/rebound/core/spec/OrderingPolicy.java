package io.rebound.core.spec;

/** The order in which a leaf serves its applications. */
public enum OrderingPolicy {
  /** Highest priority first, then the oldest. */
  FIFO,
  /** Least memory in use first. */
  FAIR,
  /** As {@link #FAIR}, with use divided by the logarithm of demand, which favours large jobs. */
  FAIR_BY_SIZE,
  /** The user with the least use per weight, and that user's applications as {@link #FIFO}. */
  USER_FAIR
}
