package io.rebound.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Stands for the configuration directory on a ResourceManager's classpath. Its files come before
 * those of the same name in Hadoop's test jars, and each read sees their current text.
 */
final class ConfigFiles extends ClassLoader {
  private final Map<String, Supplier<String>> files;

  ConfigFiles(Map<String, Supplier<String>> files) {
    super(ConfigFiles.class.getClassLoader());
    this.files = files;
  }

  static String xml(Map<String, String> properties) {
    Configuration conf = new Configuration(false);
    properties.forEach(conf::set);
    StringWriter text = new StringWriter();
    try {
      conf.writeXml(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Hadoop finds files through the class loader of the thread that makes a Configuration. */
  <T> T inScope(Supplier<T> action) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(this);
    try {
      return action.get();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    Supplier<String> file = files.get(name);
    if (file == null) {
      return super.getResource(name);
    }
    try {
      return new URL("memory", "", -1, "/" + name, new Reader(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Reader extends URLStreamHandler {
    private final Supplier<String> file;

    Reader(Supplier<String> file) {
      this.file = file;
    }

    @Override
    protected URLConnection openConnection(URL url) {
      return new URLConnection(url) {
        @Override
        public void connect() {}

        @Override
        public InputStream getInputStream() {
          return new ByteArrayInputStream(file.get().getBytes(UTF_8));
        }
      };
    }
  }
}
