package io.rebound.yarn.metrics;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** One scheduler's sources in Hadoop's metrics system, so that it can take them all away again. */
public final class Sources {
  private static final Pattern SPECIAL = Pattern.compile("[,=:\"*?\\p{Cc}]");

  private final Map<String, MetricsSource> byName = new ConcurrentHashMap<>();

  /** A queue's, user's or label's name as one value of a JMX name, whatever it contains. */
  static String jmxValue(String text) {
    return SPECIAL
        .matcher(text)
        .replaceAll(match -> "%%%02X".formatted((int) match.group().charAt(0)));
  }

  /** Takes the name over from any earlier scheduler of this process that still has it. */
  public void register(String name, String description, MetricsSource source) {
    MetricsSystem system = DefaultMetricsSystem.instance();
    system.unregisterSource(name);
    system.register(name, description, source);
    byName.put(name, source);
  }

  public void unregister(String name) {
    MetricsSystem system = DefaultMetricsSystem.instance();
    MetricsSource source = byName.remove(name);
    if (source != null && source.equals(system.getSource(name))) {
      system.unregisterSource(name);
    }
  }

  public void unregisterAll() {
    byName.keySet().forEach(this::unregister);
  }
}
