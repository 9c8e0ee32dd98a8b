package io.rebound.yarn;

import io.rebound.text.Text;
import java.util.concurrent.locks.Lock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one lock that guards the core, and the net that keeps a fault from ending the
 * ResourceManager. The lock comes before an attempt's, and no getter of an RMApp or RMAppAttempt
 * that locks may be called under it: their holders call the scheduler.
 */
final class Guard {
  private static final Logger LOG = LoggerFactory.getLogger(Guard.class);

  private final Lock lock;

  /** Work that may fail with a checked exception. */
  interface Work<T, E extends Exception> {
    T run() throws E;
  }

  Guard(Lock lock) {
    this.lock = lock;
  }

  <T, E extends Exception> T get(Work<T, E> work) throws E {
    lock.lock();
    try {
      return work.run();
    } finally {
      lock.unlock();
    }
  }

  void run(Runnable work) {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }

  /** Runs work whose failure must not reach its neighbours, and says whether it succeeded. */
  static boolean survive(Object subject, Runnable work) {
    try {
      work.run();
      return true;
    } catch (RuntimeException | LinkageError e) {
      LOG.error("Failed on {}, and carried on.", Text.printable(subject.toString()), e);
      return false;
    }
  }
}
