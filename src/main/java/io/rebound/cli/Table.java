package io.rebound.cli;

import io.rebound.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Aligned columns. A null cell is shown as a dash, and a column of empty cells is left out. */
final class Table<R> {
  private static final String GAP = "  ";

  private final List<R> rows;
  private final List<List<String>> columns = new ArrayList<>();

  Table(List<R> rows) {
    this.rows = rows;
  }

  /** Adds a column that is aligned left. */
  Table<R> text(String heading, Function<R, @Nullable String> cell) {
    return add(heading, cell, false);
  }

  /** Adds a column that is aligned right. */
  Table<R> figure(String heading, Function<R, @Nullable String> cell) {
    return add(heading, cell, true);
  }

  /** The headings and then each row, safe to print. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (int row = 0; row <= rows.size(); row++) {
      StringBuilder line = new StringBuilder();
      for (List<String> column : columns) {
        line.append(column.get(row)).append(GAP);
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }

  private Table<R> add(String heading, Function<R, @Nullable String> cell, boolean right) {
    List<String> cells = new ArrayList<>(List.of(heading));
    for (R row : rows) {
      String text = cell.apply(row);
      cells.add(text == null ? "-" : Text.printable(text));
    }
    if (rows.isEmpty() || !cells.stream().skip(1).allMatch(String::isEmpty)) {
      int width = cells.stream().mapToInt(Table::width).max().orElse(0);
      cells.replaceAll(text -> pad(text, width, right));
      columns.add(cells);
    }
    return this;
  }

  private static String pad(String text, int width, boolean right) {
    String padding = " ".repeat(width - width(text));
    return right ? padding + text : text + padding;
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
