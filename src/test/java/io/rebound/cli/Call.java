package io.rebound.cli;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.security.PrivilegedAction;
import java.util.Arrays;
import org.apache.hadoop.security.UserGroupInformation;

/** One finished call of the command. */
record Call(int exitCode, String out, String err) {

  static Call of(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode = Rebound.run(new PrintWriter(out), new PrintWriter(err), args);
    Call call = new Call(exitCode, out.toString(), err.toString());
    return call.lacks("Exception").lacks("\tat ");
  }

  /** A call by this user to the ResourceManager at this web address. */
  static Call as(String user, URI resourceManager, String... args) {
    String[] all = Arrays.copyOf(args, args.length + 1);
    all[args.length] = "--rm=" + resourceManager;
    return UserGroupInformation.createRemoteUser(user).doAs((PrivilegedAction<Call>) () -> of(all));
  }

  Call exits(int expected) {
    assertEquals(out + err, expected, exitCode);
    return this;
  }

  /** Asserts that one line has all of these. */
  Call says(String... parts) {
    boolean found =
        (out + err).lines().anyMatch(line -> Arrays.stream(parts).allMatch(line::contains));
    assertTrue("no line with " + String.join(" and ", parts) + " in\n" + out + err, found);
    return this;
  }

  Call lacks(String text) {
    assertFalse(out + err, (out + err).contains(text));
    return this;
  }

  JsonNode json() throws IOException {
    return new ObjectMapper().readTree(out);
  }
}
