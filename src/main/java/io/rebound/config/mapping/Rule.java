package io.rebound.config.mapping;

/**
 * One mapping, in either format.
 *
 * @param text the rule as written, for quoting
 * @param matches the name that the subject must have
 */
record Rule(String text, Subject subject, String matches, Action action) {

  enum Subject {
    ANYONE,
    USER,
    GROUP,
    APPLICATION
  }

  /** What happens when a rule matches but its queue cannot take the application. */
  enum Fallback {
    SKIP,
    PLACE_DEFAULT,
    REJECT
  }

  sealed interface Action {}

  record Place(String pattern, boolean create, Fallback fallback) implements Action {}

  record Reject() implements Action {}

  record SetDefault(String pattern) implements Action {}

  boolean appliesTo(Variables variables) {
    Submission submission = variables.submission();
    return switch (subject) {
      case ANYONE -> true;
      case USER -> variables.inText(matches).equals(submission.user());
      case GROUP -> variables.groups().contains(variables.inText(matches));
      case APPLICATION -> variables.inText(matches).equals(submission.applicationName());
    };
  }

  /** Whether no submission ever gets past this rule. */
  boolean decidesForEveryone() {
    return subject == Subject.ANYONE
        && (action instanceof Reject
            || (action instanceof Place place && place.fallback() != Fallback.SKIP));
  }
}
