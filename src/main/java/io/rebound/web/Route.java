package io.rebound.web;

/** One address that can be read. An instance serves many threads, and outlives a failover. */
public interface Route {
  /** A regular expression for the whole path. Its groups are the {@link Call#pathPart}s. */
  String path();

  Reply answer(Call call) throws Rejection;
}
