package io.rebound.cli;

import io.rebound.text.Text;
import java.io.PrintWriter;

/** Where a verb's text goes. Control characters in it are spelt out, whoever wrote them. */
final class Terminal {
  private final PrintWriter out;

  Terminal(PrintWriter out) {
    this.out = out;
  }

  void line(String text) {
    out.println(Text.printable(text));
  }

  void blankLine() {
    out.println();
  }

  void table(Table<?> table) {
    table.lines().forEach(out::println);
  }
}
