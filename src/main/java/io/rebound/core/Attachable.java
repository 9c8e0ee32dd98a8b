package io.rebound.core;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lets the core's caller hang its own object on one of the core's, in place of a lookup table. */
public abstract class Attachable {
  private @Nullable Object attachment;

  Attachable() {}

  public final void attach(Object object) {
    attachment = object;
  }

  public final <T> T attachment(Class<T> type) {
    return type.cast(Objects.requireNonNull(attachment, "nothing is attached"));
  }
}
