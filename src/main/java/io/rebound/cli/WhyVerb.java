package io.rebound.cli;

import com.fasterxml.jackson.databind.JsonNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code rebound why}: the causes of one application's wait. */
@Command(
    name = "why",
    description = "Say why an application has not got all the containers that it wants.")
final class WhyVerb extends RemoteVerb {
  @Parameters(
      paramLabel = "APP",
      description = "The application's id, such as application_1700000000000_0007.")
  private String application;

  @Override
  String route() throws Failure {
    // Checked here as well, as a slash or a dot would make it a path to something else.
    if (!application.strip().matches("application_[0-9]+_[0-9]+")) {
      throw Failure.wrongCall(
          "'%s' is not an application id, which is like application_1700000000000_0007"
              .formatted(application));
    }
    return "apps/" + application.strip() + "/why";
  }

  @Override
  void print(JsonNode answer, Terminal terminal) {
    answer.path("text").asText().lines().forEach(terminal::line);
  }
}
