package io.rebound.demo;

import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/**
 * The demo's output. A terminal gets colour and pictures that move; a file gets their last frame.
 */
final class Screen {
  private static final String CONTROL = "\u001b[";
  private static final int BOLD = 1;
  private static final int FAINT = 2;
  private static final List<Integer> COLOURS = List.of(36, 33, 35, 32, 34);

  private final PrintStream out;
  private final boolean moving;
  private final boolean coloured;

  /** The lines that the next frame replaces. */
  private int drawn;

  Screen(PrintStream out, boolean moving, boolean coloured) {
    this.out = out;
    this.moving = moving;
    this.coloured = coloured;
  }

  static Screen ofStandardOutput() {
    boolean terminal = System.console() != null && !"dumb".equals(System.getenv("TERM"));
    return new Screen(
        new PrintStream(System.out, true, StandardCharsets.UTF_8),
        terminal,
        terminal && System.getenv().getOrDefault("NO_COLOR", "").isEmpty());
  }

  void heading(String text) {
    say("%n%s", bold(text));
  }

  void say(String format, Object... values) {
    out.println(String.format(Locale.ROOT, format, values));
  }

  /** Shows a picture that is still changing. */
  void frame(List<String> lines) {
    if (moving) {
      draw(lines);
      drawn = lines.size();
    }
  }

  /** Shows a picture for good, in place of its frames. */
  void lastFrame(List<String> lines) {
    draw(lines);
    drawn = 0;
  }

  /** In the colour that goes with this place in a list. */
  String colour(int place, String text) {
    return style(COLOURS.get(place % COLOURS.size()), text);
  }

  String bold(String text) {
    return style(BOLD, text);
  }

  String faint(String text) {
    return style(FAINT, text);
  }

  private void draw(List<String> lines) {
    String upAndErase = drawn == 0 ? "" : CONTROL + drawn + "F" + CONTROL + "J";
    out.println(upAndErase + String.join(System.lineSeparator(), lines));
  }

  private String style(int code, String text) {
    return coloured ? CONTROL + code + "m" + text + CONTROL + "0m" : text;
  }
}
