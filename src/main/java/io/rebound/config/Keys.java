package io.rebound.config;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * The keys of the scheduler or of one queue.
 *
 * @param prefixes where a key is looked for, in order; a created queue has its templates here
 */
record Keys(Source source, List<String> prefixes, Consumer<Finding> findings) {

  static Keys ofScheduler(Source source, Consumer<Finding> findings) {
    return new Keys(source, List.of(""), findings);
  }

  static Keys ofQueue(Source source, String path, Consumer<Finding> findings) {
    return new Keys(source, List.of(prefixOf(path)), findings);
  }

  static String prefixOf(String path) {
    return Key.PREFIX + path + ".";
  }

  Keys reportingTo(Consumer<Finding> others) {
    return new Keys(source, prefixes, others);
  }

  Setting get(Key key) {
    return get(key, "");
  }

  Setting get(Key key, String blank) {
    String text = key.filledWith(blank);
    String first = prefixes.get(0) + text;
    for (int i = 0; i < prefixes.size(); i++) {
      String property = i == 0 ? first : prefixes.get(i) + text;
      String value = source.get(property);
      if (value != null) {
        return new Setting(property, value, findings);
      }
    }
    return new Setting(first, null, findings);
  }

  /** The labels, users or names for which {@code key} is set. */
  Set<String> blanks(Key key) {
    Set<String> blanks = new TreeSet<>();
    for (String prefix : prefixes) {
      for (String property : source.family(prefix + key.head)) {
        String blank = key.blankIn(property.substring(prefix.length()));
        if (blank != null) {
          blanks.add(blank);
        }
      }
    }
    return blanks;
  }
}
