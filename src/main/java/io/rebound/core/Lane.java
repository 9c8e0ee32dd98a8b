package io.rebound.core;

/**
 * One contest for a partition's nodes: among those who asked for the partition or, on a shared one,
 * among those who borrow what the first leave idle.
 */
record Lane(Partition partition, boolean borrowing) {}
