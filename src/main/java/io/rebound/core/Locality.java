package io.rebound.core;

/** How close a node is to where an ask wants to be. */
public enum Locality {
  HOST,
  RACK,
  ANYWHERE
}
