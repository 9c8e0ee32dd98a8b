package io.rebound.testing;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/** The ResourceManager said no. The message is what the caller would be shown. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** A call to one of the ResourceManager's protocols. */
  public interface Call<T> {
    T run() throws YarnException, IOException;
  }

  Refusal(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  static <T> T unlessRefused(Call<T> call) {
    try {
      return call.run();
    } catch (YarnException | IOException e) {
      throw new Refusal(e.getMessage(), e);
    }
  }

  static <T> T unlessRefused(UserGroupInformation caller, Call<T> call) {
    try {
      return caller.doAs((PrivilegedExceptionAction<T>) () -> unlessRefused(call));
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
