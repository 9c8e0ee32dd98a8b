package io.rebound.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * Runs each contender on each shape in a fresh JVM, by starting itself again, and compares them.
 */
@Command(
    name = "dev-support/bench",
    sortOptions = false,
    description =
        "Measures schedulers side by side, each inside a ResourceManager with mock nodes.")
public final class Bench implements Callable<Integer> {
  private static final ObjectMapper JSON = new ObjectMapper();

  private enum Mode {
    SPEED,
    CHURN
  }

  /** What a forked JVM is to do. */
  private static final class Fork {
    @Option(names = "--fork-shape", hidden = true)
    String shape = "";

    @Option(names = "--fork-contender", hidden = true)
    Contender contender = Contender.STOCK;

    @Option(names = "--fork-result", hidden = true)
    Path result = Path.of("");
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "MODE",
      description =
          "speed (the default), or churn: the heap as applications and users come and go.")
  private Mode mode = Mode.SPEED;

  @Mixin private final Options options = new Options();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  @ArgGroup(exclusive = false)
  private @Nullable Fork fork;

  @Spec private CommandSpec spec;

  public static void main(String[] args) {
    // An error must end the JVM even though a ResourceManager's threads are still running.
    int status = 1;
    try {
      status = new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args);
    } catch (Error e) {
      e.printStackTrace();
    }
    System.exit(status);
  }

  @Override
  public Integer call() throws Exception {
    if (fork != null) {
      runHere(fork);
      return 0;
    }
    Report report = new Report();
    boolean sound = true;
    for (Shape shape : shapes()) {
      for (int i = 0; i < options.forks; i++) {
        for (Contender contender : options.contenders) {
          sound &= runForked(shape, contender, report);
        }
      }
    }
    if (mode == Mode.SPEED) {
      report.print(System.out);
    }
    if (!sound) {
      System.err.println("FAILED: not every contender did its work. See above.");
    }
    return sound ? 0 : 1;
  }

  private List<Shape> shapes() {
    if (options.forks < 1
        || options.churnApps < 1
        || options.seconds < 0
        || options.warmUpSeconds < 0) {
      throw new ParameterException(spec.commandLine(), "Counts start at 1, and times at 0");
    }
    try {
      return mode == Mode.CHURN ? List.of(Churn.SHAPE) : options.shapes();
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage());
    }
  }

  private void runHere(Fork task) throws Exception {
    Logger.getRootLogger().setLevel(Level.OFF);
    Logger.getLogger("io.rebound").setLevel(Level.ERROR); // A fault must still fail the run.
    if (mode == Mode.CHURN) {
      Churn.run(task.contender, options, System.out);
    } else {
      Result result = new Trial(Shape.named(task.shape), task.contender, options).run();
      JSON.writeValue(task.result.toFile(), result);
    }
  }

  private boolean runForked(Shape shape, Contender contender, Report report)
      throws IOException, InterruptedException {
    String title = (mode == Mode.CHURN ? "churn" : shape.name()) + ", " + contender + ": ";
    if (!contender.runs(shape)) {
      System.err.println(title + "left out, as it lacks what this shape is about");
      return true;
    }
    Path result = Files.createTempFile("bench", ".json");
    try {
      System.err.println(title + "running");
      long start = System.nanoTime();
      Process jvm = new ProcessBuilder(command(shape, contender, result)).inheritIO().start();
      Runtime.getRuntime().addShutdownHook(new Thread(jvm::destroy));
      boolean sound = jvm.waitFor() == 0;
      System.err.printf(
          "%s%s after %.0f s%n",
          title, sound ? "done" : "FAILED", (System.nanoTime() - start) / 1e9);
      if (sound && mode == Mode.SPEED) {
        report.add(shape, contender, JSON.readValue(result.toFile(), Result.class));
      }
      return sound;
    } finally {
      Files.delete(result);
    }
  }

  private List<String> command(Shape shape, Contender contender, Path result) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xms" + shape.heapGb() + "g", "-Xmx" + shape.heapGb() + "g"));
    command.addAll(List.of("-XX:+AlwaysPreTouch", "-XX:+UseG1GC"));
    if (options.jfr != null) {
      command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"));
    }
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Bench.class.getName()));
    command.add("--fork-shape=" + shape.name());
    command.add("--fork-contender=" + contender);
    command.add("--fork-result=" + result);
    command.addAll(spec.commandLine().getParseResult().originalArgs());
    return command;
  }
}
