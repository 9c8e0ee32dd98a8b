package io.rebound.testing;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;
import org.apache.log4j.spi.ThrowableInformation;
import org.jspecify.annotations.Nullable;

/**
 * Collects what would otherwise only be logged: exceptions out of events, Rebound's errors, and
 * exceptions that the ResourceManager swallows while an application or a node handles an event.
 */
final class Faults extends AppenderSkeleton {
  private static final List<Logger> WATCHED =
      List.of(Logger.getLogger("io.rebound"), Logger.getLogger(ResourceManager.class));

  private final List<AssertionError> unexpected = new CopyOnWriteArrayList<>();
  private final Map<String, Boolean> seenByExpectedText = new ConcurrentHashMap<>();

  private volatile Predicate<Throwable> hadoopsOwn = thrown -> false;

  void watch() {
    setThreshold(Level.ERROR);
    WATCHED.forEach(logger -> logger.addAppender(this));
  }

  void expect(String text) {
    seenByExpectedText.putIfAbsent(text, false);
  }

  void forgive(Predicate<Throwable> hadoopsOwn) {
    this.hadoopsOwn = hadoopsOwn;
  }

  void add(String message, @Nullable Throwable cause) {
    String full = cause == null ? message : message + ": " + cause;
    List<String> matches = seenByExpectedText.keySet().stream().filter(full::contains).toList();
    matches.forEach(text -> seenByExpectedText.put(text, true));
    if (matches.isEmpty()) {
      unexpected.add(new AssertionError(full, cause));
    }
  }

  /** Throws the first fault since the last check. */
  void check() {
    if (!unexpected.isEmpty()) {
      AssertionError first = unexpected.get(0);
      unexpected.clear();
      throw first;
    }
  }

  void checkExpectedOnesCame() {
    seenByExpectedText.forEach(
        (text, seen) -> {
          if (!seen) {
            throw new AssertionError("No error mentioned \"" + text + "\"");
          }
        });
  }

  @Override
  protected void append(LoggingEvent event) {
    ThrowableInformation thrown = event.getThrowableInformation();
    String message = event.getRenderedMessage();
    if (event.getLoggerName().startsWith("io.rebound")
        || (message.contains("handling event")
            && (thrown == null || !hadoopsOwn.test(thrown.getThrowable())))) {
      add(message, thrown == null ? null : thrown.getThrowable());
    }
  }

  @Override
  public void close() {
    WATCHED.forEach(logger -> logger.removeAppender(this));
  }

  @Override
  public boolean requiresLayout() {
    return false;
  }
}
