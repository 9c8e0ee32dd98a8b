package io.rebound.demo;

import io.rebound.testing.MiniCluster;

/** One part of the demo. It finds the cluster empty, and may add queues or change them. */
interface Scene {
  String title();

  void play(MiniCluster cluster, Screen screen) throws Exception;
}
