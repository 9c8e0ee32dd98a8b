package io.rebound.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/**
 * The users, labels and application names with which to try a file. They are picked out of its text
 * with the help of neither scheduler: every name that it mentions is tried as a user and as a
 * group.
 */
final class Cast {
  private static final Pattern LABEL_IN_KEY =
      Pattern.compile("accessible-node-labels\\.([^.]+)\\.");
  private static final Pattern JSON_MATCH = Pattern.compile("\"matches\"\\s*:\\s*\"([^\"]+)\"");
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

  final Map<String, List<String>> groupsByUser = new TreeMap<>();
  final Set<String> labels = new TreeSet<>();
  final Set<String> applicationNames = new TreeSet<>();
  String resourceTypes = "";

  Cast(String xml) {
    groupsByUser.put("stranger", List.of("strangers"));
    Configuration file = new Configuration(false);
    file.addResource(new ByteArrayInputStream(xml.getBytes(UTF_8)));
    try {
      file.forEach(property -> survey(property.getKey(), property.getValue()));
    } catch (RuntimeException brokenXml) {
      labels.clear(); // Neither scheduler should start, so nobody is needed.
    }
  }

  private void survey(String key, String value) {
    Matcher label = LABEL_IN_KEY.matcher(key);
    if (label.find()) {
      addNames(label.group(1), labels);
    }
    Set<String> people = new TreeSet<>();
    if (key.endsWith(".accessible-node-labels")) {
      addNames(value, labels);
    } else if (key.endsWith(".acl_submit_applications") || key.endsWith(".acl_administer_queue")) {
      addNames(value, people);
    } else if (key.endsWith(".queue-mappings")) {
      addNames(value.replaceAll("[ug]\\s*:([^:]*):[^,\n]*", "$1"), people);
    } else if (key.endsWith(".app-name")) {
      addNames(value.replaceAll(":[^,\n]*", ""), applicationNames);
    } else if (key.endsWith(".mapping-rule-json")) {
      JSON_MATCH.matcher(value).results().forEach(match -> addNames(match.group(1), people));
      applicationNames.addAll(people);
    } else if (key.equals("yarn.resource-types")) {
      resourceTypes = value;
    }
    for (String name : people) {
      groupsByUser.put(name, List.of("strangers"));
      groupsByUser.put("led-by-" + name, List.of(name));
      groupsByUser.put("also-in-" + name, List.of("strangers", name));
    }
  }

  private static void addNames(String list, Set<String> names) {
    for (String word : list.split("[,\\s]+")) {
      if (NAME.matcher(word).matches()) {
        names.add(word);
      }
    }
  }
}
