package io.rebound.bench;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The benchmark's command line. */
final class Options {
  @Option(
      names = "--shapes",
      split = ",",
      paramLabel = "SHAPE",
      defaultValue = "large,crowded",
      description = {
        "small, large, crowded, held, quiet, preemption, hosts, elastic, mixed, huge, or all.",
        "Default: ${DEFAULT-VALUE}. huge takes minutes and a heap of 8 GB."
      })
  List<String> shapeNames = new ArrayList<>();

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      defaultValue = "stock,rebound",
      description = "${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
  List<Contender> contenders = new ArrayList<>();

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "How long to measure. Default: ${DEFAULT-VALUE}.")
  double seconds = 5;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description =
          "The most seconds to wait for the JVM to finish compiling. Default: ${DEFAULT-VALUE}.")
  double warmUpSeconds = 60;

  @Option(
      names = "--forks",
      paramLabel = "N",
      description = "JVMs for each contender, taking turns. Default: ${DEFAULT-VALUE}.")
  int forks = 1;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A property of yarn-site.xml or capacity-scheduler.xml, for every contender.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--on-large",
      split = ",",
      paramLabel = "NAME",
      description = "More contenders, which run the large shape only.")
  List<Contender> onLarge = new ArrayList<>();

  @Option(
      names = "--extras",
      split = ",",
      paramLabel = "NAME",
      description = "What these cost Rebound on the large shape: ${COMPLETION-CANDIDATES}.")
  List<Extra.Kind> extras = new ArrayList<>();

  @Option(
      names = "--jfr",
      paramLabel = "FILE",
      description =
          "Profile the measured part, whose thread is called heartbeat. With several shapes or"
              + " contenders, their names go in front of the file's. Profiling raises the figures.")
  @Nullable Path jfr;

  @Option(
      names = "--churn-apps",
      paramLabel = "N",
      description =
          "Applications in churn mode, of 100 containers each. Default: ${DEFAULT-VALUE}.")
  int churnApps = 100_000;

  /** quiet only means something next to quiet-50, so it brings that along. */
  List<Shape> shapes() {
    List<Shape> shapes = new ArrayList<>();
    for (String name : shapeNames) {
      shapes.addAll(name.equalsIgnoreCase("all") ? Shape.ALL : List.of(Shape.named(name)));
      if (name.equalsIgnoreCase("quiet")) {
        shapes.add(Shape.named("quiet-50"));
      }
    }
    return shapes.stream().distinct().toList();
  }

  List<Contender> allContenders() {
    return Stream.concat(contenders.stream(), onLarge.stream()).distinct().toList();
  }

  List<Shape> shapesOf(Contender contender) {
    List<Shape> wanted = contenders.contains(contender) ? shapes() : List.of(Shape.named("large"));
    return wanted.stream().filter(contender::runs).toList();
  }

  Path profileOf(Shape shape, Contender contender) {
    Path file = requireNonNull(jfr);
    return shapes().size() * allContenders().size() == 1
        ? file
        : file.resolveSibling(shape.name() + "-" + contender + "-" + file.getFileName());
  }
}
