package io.rebound.config.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import io.rebound.config.mapping.Rule.Action;
import io.rebound.config.mapping.Rule.Fallback;
import io.rebound.config.mapping.Rule.Place;
import io.rebound.config.mapping.Rule.Subject;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads one element of the JSON list of rules. */
final class JsonRule {
  private static final List<String> FIELDS =
      List.of(
          "type",
          "matches",
          "policy",
          "parentQueue",
          "customPlacement",
          "value",
          "create",
          "fallbackResult");
  private static final List<String> TYPES = List.of("user", "group", "application");
  private static final List<String> FALLBACKS = List.of("skip", "placeDefault", "reject");
  private static final List<String> POLICIES =
      List.of(
          "specified",
          "user",
          "primaryGroup",
          "secondaryGroup",
          "primaryGroupUser",
          "secondaryGroupUser",
          "applicationName",
          "custom",
          "defaultQueue",
          "setDefaultQueue",
          "reject");

  private final JsonNode node;
  private final String text;
  private final Property property;

  JsonRule(JsonNode node, Property property) {
    this.node = node;
    this.text = node.toString();
    this.property = property;
  }

  /** The rule, or nothing if an error was reported in its place. */
  Optional<Rule> read() {
    if (!node.isObject()) {
      property.error("The rule " + text + " must be an object with a type, matches and a policy");
      return Optional.empty();
    }
    node.fieldNames().forEachRemaining(this::checkField);
    Optional<String> type = choice("type", TYPES);
    Optional<String> matches = required("matches");
    Optional<Action> action = choice("policy", POLICIES).flatMap(this::action);
    if (type.isEmpty() || matches.isEmpty() || action.isEmpty()) {
      return Optional.empty();
    }
    return subject(type.get(), matches.get())
        .map(subject -> new Rule(text, subject, matches.get(), action.get()));
  }

  private void checkField(String field) {
    if (!FIELDS.contains(field)) {
      property.warn(name(field) + " is ignored; the fields are " + String.join(", ", FIELDS));
    } else if (node.get(field).isContainerNode()) {
      property.error(name(field) + " must be one value, not a list or an object");
    }
  }

  private Optional<Subject> subject(String type, String matches) {
    Subject subject = Subject.valueOf(type.toUpperCase(Locale.ROOT));
    if (matches.isEmpty()) {
      property.error(name("matches") + " is empty; name a " + type);
      return Optional.empty();
    }
    if (matches.equals("*") && subject == Subject.GROUP) {
      property.error("The rule " + text + " cannot match every group; use the type \"user\"");
      return Optional.empty();
    }
    return Optional.of(matches.equals("*") && subject == Subject.USER ? Subject.ANYONE : subject);
  }

  private Optional<Action> action(String policy) {
    Fallback fallback = fallback();
    boolean create = create() && !policy.equals("defaultQueue");
    return switch (policy) {
      case "reject" -> Optional.of(new Rule.Reject());
      case "setDefaultQueue" -> required("value").map(Rule.SetDefault::new);
      case "custom" -> required("customPlacement").map(queue -> new Place(queue, create, fallback));
      default -> Optional.of(new Place(pattern(policy), create, fallback));
    };
  }

  private String pattern(String policy) {
    String parent = optional("parentQueue").map(queue -> queue + ".").orElse("");
    return switch (policy) {
      case "user" -> parent + Variables.USER;
      case "primaryGroup" -> parent + Variables.PRIMARY_GROUP;
      case "secondaryGroup" -> parent + Variables.SECONDARY_GROUP;
      case "primaryGroupUser" -> parent + Variables.PRIMARY_GROUP + "." + Variables.USER;
      case "secondaryGroupUser" -> parent + Variables.SECONDARY_GROUP + "." + Variables.USER;
      case "applicationName" -> parent + Variables.APPLICATION;
      case "specified" -> Variables.SPECIFIED;
      default -> Variables.DEFAULT;
    };
  }

  private Fallback fallback() {
    String field = "fallbackResult";
    String word =
        optional(field).flatMap(w -> property.choose(name(field), w, FALLBACKS)).orElse("skip");
    return switch (word) {
      case "placeDefault" -> Fallback.PLACE_DEFAULT;
      case "reject" -> Fallback.REJECT;
      default -> Fallback.SKIP;
    };
  }

  private boolean create() {
    if (node.path("create").isIntegralNumber()) {
      return node.get("create").asBoolean();
    }
    return optional("create")
        .map(word -> word.trim().toLowerCase(Locale.ROOT))
        .filter(word -> !word.isEmpty())
        .flatMap(word -> property.choose(name("create"), word, List.of("true", "false")))
        .map(Boolean::parseBoolean)
        .orElse(true);
  }

  private Optional<String> choice(String field, List<String> choices) {
    return required(field).flatMap(word -> property.choose(name(field), word, choices));
  }

  private Optional<String> required(String field) {
    if (!node.hasNonNull(field)) {
      property.error("The rule " + text + " lacks \"" + field + "\"; add it");
    }
    return optional(field);
  }

  private Optional<String> optional(String field) {
    JsonNode value = node.path(field);
    return value.isValueNode() && !value.isNull() ? Optional.of(value.asText()) : Optional.empty();
  }

  private String name(String field) {
    return "\"" + field + "\" in the rule " + text;
  }
}
