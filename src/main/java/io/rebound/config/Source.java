package io.rebound.config;

import io.rebound.config.Finding.Severity;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The file laid over yarn-site.xml by Hadoop's own rules, with variables expanded, then frozen. */
final class Source {
  private final Map<String, String> values = new HashMap<>();
  private final NavigableSet<String> yarnProperties = new TreeSet<>();

  /** Throws what {@link Configuration} throws for a file that it cannot load. */
  Source(Configuration site, byte @Nullable [] file, Findings findings) {
    Configuration merged = new Configuration(site);
    if (file != null) {
      merged.addResource(new ByteArrayInputStream(file), ConfigReader.FILE_NAME);
    }
    for (Map.Entry<String, String> entry : merged) {
      String property = entry.getKey();
      String value = entry.getValue();
      values.put(property, value.contains("${") ? expand(merged, property, findings) : value);
      if (property.startsWith("yarn.")) {
        yarnProperties.add(property);
      }
    }
  }

  private static String expand(Configuration merged, String property, Findings findings) {
    try {
      return merged.get(property);
    } catch (IllegalStateException circular) {
      String raw = merged.getRaw(property);
      if (property.startsWith(Key.PREFIX)) {
        String message = "Its variables refer to each other without end. Write a value.";
        findings.accept(new Finding(Severity.WARNING, property, raw, message));
      }
      return raw;
    }
  }

  @Nullable String get(String property) {
    return values.get(property);
  }

  /** The properties under {@code prefix}, which itself starts with {@code yarn.}, in order. */
  SortedSet<String> startingWith(String prefix) {
    return yarnProperties.subSet(prefix, prefix + Character.MAX_VALUE);
  }
}
