package io.rebound.core;

/** A container that a heartbeat has just given to an ask. */
public record Placement(Container container, Ask ask, Locality locality) {}
