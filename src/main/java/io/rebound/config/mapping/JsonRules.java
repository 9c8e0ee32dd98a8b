package io.rebound.config.mapping;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads a document of the form <code>{"rules": [...]}</code>. */
final class JsonRules {
  private static final int MAX_FILE_MB = 64;
  private static final int MAX_FILE_BYTES = MAX_FILE_MB << 20;
  private static final ObjectReader STRICT = new ObjectMapper().reader();
  private static final ObjectReader LENIENT = STRICT.with(JsonReadFeature.ALLOW_TRAILING_COMMA);

  private JsonRules() {}

  static List<Rule> inline(Property property) {
    return read(property.text().getBytes(StandardCharsets.UTF_8), property);
  }

  static List<Rule> inFile(Property property) {
    try (InputStream file = new FileInputStream(property.text())) {
      byte[] json = file.readNBytes(MAX_FILE_BYTES + 1);
      if (json.length <= MAX_FILE_BYTES) {
        return read(json, property);
      }
      property.error("The file of rules is over the limit of " + MAX_FILE_MB + " MB");
    } catch (IOException e) {
      property.error("The file of rules cannot be read: " + e.getMessage());
    }
    return List.of();
  }

  private static List<Rule> read(byte[] json, Property property) {
    JsonNode document;
    try {
      document = LENIENT.readTree(json);
    } catch (IOException e) {
      property.error("The rules are not valid JSON" + describe(e));
      return List.of();
    }
    try {
      STRICT.readTree(json);
    } catch (IOException e) {
      property.refusedByStock("The JSON has a comma before a closing bracket", "remove it");
    }
    JsonNode list = document.path("rules");
    if (document.isObject() && list.isMissingNode()) {
      property.warn("The JSON has no \"rules\", so nothing is mapped; write {\"rules\": [...]}");
      return List.of();
    }
    if (!list.isArray()) {
      property.error("The JSON must have the form {\"rules\": [...]}");
      return List.of();
    }
    List<Rule> rules = new ArrayList<>();
    list.forEach(node -> new JsonRule(node, property).read().ifPresent(rules::add));
    return rules;
  }

  private static String describe(IOException e) {
    if (e instanceof JsonProcessingException syntax && syntax.getLocation() != null) {
      JsonLocation at = syntax.getLocation();
      String fault = syntax.getOriginalMessage().replaceFirst("(?s) \\([^(]*\\[Source.*", "");
      return " at their line %d, column %d: %s".formatted(at.getLineNr(), at.getColumnNr(), fault);
    }
    return ": " + e.getMessage();
  }
}
