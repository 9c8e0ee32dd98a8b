package io.rebound.releases;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameters;

/** A job reaches only some of the code, so every reference in the jar is also resolved. */
@RunWith(Parameterized.class)
public class LinkIT {
  private final String release;

  public LinkIT(String release) {
    this.release = release;
  }

  @Parameters(name = "{0}")
  public static List<String> releases() {
    return Releases.HADOOP;
  }

  @Test
  public void everyClassInTheJarLinks() throws Exception {
    List<String> classes;
    try (JarFile jar = new JarFile(Releases.packagedJar().toFile())) {
      classes =
          jar.stream()
              .map(JarEntry::getName)
              .filter(name -> name.endsWith(".class"))
              .map(name -> name.replaceFirst("\\.class$", "").replace('/', '.'))
              .toList();
    }
    assertFalse(classes.isEmpty());
    List<Path> classPath = new ArrayList<>(Releases.hadoop(release));
    classPath.add(Releases.packagedJar());

    assertEquals("", String.join("\n", LinkCheck.faults(classPath, classes)));
  }
}
