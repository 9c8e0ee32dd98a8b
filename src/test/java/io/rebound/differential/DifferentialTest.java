package io.rebound.differential;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.rebound.testing.MockCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameters;

/**
 * The same file means the same to stock and to Rebound.
 *
 * <p>{@code -Drebound.configs=FOLDER} adds that folder's XML files, and {@code
 * -Drebound.hierarchies=N} sets how many random hierarchies are tried in each capacity mode.
 */
@RunWith(Parameterized.class)
public class DifferentialTest {
  private static final Path SAMPLES = Path.of("src/test/resources/differential");

  /** What stock is known to do with a file, so that a test cannot pass by two refusals. */
  enum Stock {
    STARTS,
    REFUSES,
    UNKNOWN
  }

  private final String xml;
  private final Stock expected;

  public DifferentialTest(String name, String xml, Stock expected) {
    this.xml = xml;
    this.expected = expected;
  }

  @Parameters(name = "{0}")
  public static List<Object[]> files() throws IOException {
    List<Object[]> files = new ArrayList<>();
    addFolder(SAMPLES, Stock.STARTS, files);
    addFolder(SAMPLES.resolve("refused"), Stock.REFUSES, files);
    String folder = System.getProperty("rebound.configs");
    if (folder != null) {
      addFolder(Path.of(folder), Stock.UNKNOWN, files);
    }
    for (RandomHierarchy.Mode mode : RandomHierarchy.Mode.values()) {
      for (int seed = 0; seed < Integer.getInteger("rebound.hierarchies", 2); seed++) {
        String xml = RandomHierarchy.xml(mode, seed * 10L + mode.ordinal());
        files.add(new Object[] {mode + " " + seed, xml, Stock.STARTS});
      }
    }
    return files;
  }

  private static void addFolder(Path folder, Stock expected, List<Object[]> files)
      throws IOException {
    try (Stream<Path> listing = Files.list(folder)) {
      List<Path> found = listing.filter(f -> f.toString().endsWith(".xml")).sorted().toList();
      assertFalse("no XML files in " + folder, found.isEmpty());
      for (Path file : found) {
        files.add(new Object[] {file.getFileName().toString(), Files.readString(file), expected});
      }
    }
  }

  @Test
  public void bothAgree() {
    Map<Fact, Object> stock = Observer.observe(MockCluster.STOCK, xml);
    if (expected != Stock.UNKNOWN) {
      assertEquals("stock starts on " + xml, expected == Stock.STARTS, stock.get(Observer.STARTS));
    }
    Map<Fact, Object> rebound = Observer.observe(MockCluster.REBOUND, xml);
    assertEquals("starts", stock.get(Observer.STARTS), rebound.get(Observer.STARTS));
    List<String> differences = differences(stock, rebound);
    assertTrue(String.join("\n", differences) + "\nin " + xml, differences.isEmpty());
  }

  private static List<String> differences(Map<Fact, Object> stock, Map<Fact, Object> rebound) {
    Set<Fact> facts = new LinkedHashSet<>(stock.keySet());
    facts.addAll(rebound.keySet());
    List<String> differences = new ArrayList<>();
    for (Fact fact : facts) {
      Object theirs = stock.getOrDefault(fact, "nothing");
      Object ours = rebound.getOrDefault(fact, "nothing");
      if (!fact.agrees(theirs, ours)) {
        differences.add(fact.name() + ": stock " + theirs + ", Rebound " + ours);
      }
    }
    return differences;
  }
}
