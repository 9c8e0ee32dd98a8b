package io.rebound.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A verb whose answer is that of one REST route, so {@code --json} prints what the route sent. */
abstract class RemoteVerb extends Verb<JsonNode> {
  @Option(
      names = "--rm",
      paramLabel = "URL",
      description = "The ResourceManager's web address. By default, what yarn-site.xml says.")
  private @Nullable String resourceManager;

  /** What follows {@code /ws/v1/rebound/}. The user's text in it is {@link #encoded}. */
  abstract String route() throws Failure;

  @Override
  final JsonNode answer() throws Failure {
    Configuration conf = new YarnConfiguration();
    List<URI> addresses =
        resourceManager == null
            ? WebAddresses.configured(conf)
            : List.of(WebAddresses.parse("--rm", resourceManager, conf));
    return new RestClient(conf, addresses).get(route());
  }

  static List<JsonNode> elements(JsonNode array) {
    List<JsonNode> elements = new ArrayList<>();
    array.forEach(elements::add);
    return elements;
  }

  static @Nullable String figure(String format, JsonNode value) {
    return value.isNumber() ? String.format(Locale.ROOT, format, value.asDouble()) : null;
  }

  static String encoded(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }
}
