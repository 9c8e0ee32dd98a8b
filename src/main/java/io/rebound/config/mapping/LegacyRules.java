package io.rebound.config.mapping;

import io.rebound.config.mapping.Rule.Fallback;
import io.rebound.config.mapping.Rule.Place;
import io.rebound.config.mapping.Rule.Subject;
import java.util.ArrayList;
import java.util.List;

/** Reads rules of the forms {@code u:USER:QUEUE}, {@code g:GROUP:QUEUE} and {@code NAME:QUEUE}. */
final class LegacyRules {
  private LegacyRules() {}

  static List<Rule> byUserOrGroup(Property property) {
    List<Rule> rules = new ArrayList<>();
    for (String text : property.items()) {
      List<String> fields = Property.split(text, ":");
      if (fields.size() != 3) {
        malformed(property, text, "u:USER:QUEUE or g:GROUP:QUEUE");
        continue;
      }
      String name = fields.get(1);
      property
          .choose("The first field of the rule " + text, fields.get(0), List.of("u", "g"))
          .map(letter -> rule(text, subject(letter, name), name, fields.get(2)))
          .ifPresent(rules::add);
    }
    return rules;
  }

  static List<Rule> byApplicationName(Property property) {
    List<Rule> rules = new ArrayList<>();
    for (String text : property.items()) {
      List<String> fields = Property.split(text, ":");
      if (fields.size() == 2) {
        rules.add(rule(text, Subject.APPLICATION, fields.get(0), fields.get(1)));
      } else {
        malformed(property, text, "APPLICATION:QUEUE");
      }
    }
    return rules;
  }

  private static Subject subject(String letter, String name) {
    if (letter.equals("g")) {
      return Subject.GROUP;
    }
    return name.equals(Variables.USER) ? Subject.ANYONE : Subject.USER;
  }

  private static Rule rule(String text, Subject subject, String name, String queue) {
    return new Rule(text, subject, name, new Place(queue, true, Fallback.PLACE_DEFAULT));
  }

  private static void malformed(Property property, String text, String form) {
    property.error(
        "The rule %s is malformed; write %s, with commas between rules".formatted(text, form));
  }
}
