package io.rebound.cli;

import org.junit.Rule;
import org.junit.Test;

/** The mistakes that operators make most, and what {@code rebound check} tells them. */
public class EverydayMistakesTest {
  @Rule public final Desk desk = new Desk();

  @Test
  public void aMisspeltKeyGetsTheNearestRealOne() {
    desk.set("root.b.maximum-capcity=60").check().exits(0).says(":8: warning", "maximum-capacity");
  }

  @Test
  public void aMisspeltQueueGetsTheNearestRealOne() {
    desk.remove("root.a.a1.").set("root.a.al.capacity=50");
    desk.check().exits(1).says(":7: warning", "root.a.al", "root.a.a1?");
  }

  @Test
  public void aPercentSignIsReadWithAWarning() {
    Call call = desk.set("root.b.capacity=50%").check().exits(0);
    call.says(":4: warning", "root.b.capacity", "stock", "write 50").says("  b ", " 50% ");
  }

  @Test
  public void aDecimalCommaGetsItsCorrection() {
    desk.set("root.b.capacity=33,3").check().exits(1).says(":4: error", "b.capacity", "write 33.3");
  }

  @Test
  public void aPropertyGivenTwiceNamesBothLinesAndTheWinner() {
    desk.set("root.b.capacity=10").append("root.b.capacity=50");
    desk.check().exits(0).says("warning", "lines 4 and 8", "line 8 wins");
  }

  @Test
  public void aSumOf99NamesEachChildAndWhatIsMissing() {
    desk.set("root.a.a2.capacity=49");
    desk.check().exits(1).says("error", "root.a ", "99", "a1 50", "a2 49", "1 ");
  }

  @Test
  public void aMaximumBelowTheCapacityGivesBothValues() {
    desk.set("root.b.maximum-capacity=40").check().exits(0).says(":8: warning", "40", "50");
  }

  @Test
  public void deletingAQueueNamesTheNextStepEvenIfTheEditStopsIt() {
    String old = desk.keepAsOld();
    desk.remove("root.b.").set("root.queues=a", "root.a.capacity=100");
    desk.check("--against", old).exits(0).says("root.b is deleted", "applications", "STOPPED");
    desk.set("root.b.state=STOPPED");
    desk.check("--against", old).exits(0).says("root.b is deleted", "applications", "STOPPED");
  }

  @Test
  public void aLeafMayBecomeAParentWhenItIsIdle() {
    String old = desk.keepAsOld();
    desk.set("root.b.queues=b1", "root.b.b1.capacity=100");
    desk.check("--against", old).exits(0).says(":8: advice", "root.b becomes a parent");
  }

  @Test
  public void brokenXmlGivesTheFileAndLineAndSaysThatTheOldQueuesStay() {
    String broken = desk.xml().replace("a1,a2</value>", "a1,a2</valu>");
    Call call = desk.checkText(broken, "--against", desk.keepAsOld()).exits(1);
    call.says("new.xml", "line 5").says("old queues stay in force");
  }

  @Test
  public void anEmptyFileIsCalledThat() {
    desk.checkText("").exits(1).says("The file is empty");
  }

  @Test
  public void anUnknownDefaultLabelIsFoundGivenTheClustersLabels() {
    desk.set("root.b.default-node-label-expression=gup");
    desk.check("--labels", "gpu, ssd").exits(0).says(":8: warning", "no label gup");
    desk.check("--labels", "gpu", "--cluster", "gup:memory=1TB").exits(2).says("label gup");
  }

  @Test
  public void aMappingToAMissingQueueIsQuoted() {
    desk.set("queue-mappings=u:bo:b,u:ana:root.a.al");
    desk.check().exits(1).says(":8: error", "rule u:ana:root.a.al", "root.a.a1?");
  }

  @Test
  public void spacesAndSpareCommasInAListAreHarmless() {
    desk.set("root.queues= a ,, b,").check().exits(0).lacks("warning");
  }

  @Test
  public void aQueueStaysStoppedWhenItsStateIsRemoved() {
    desk.set("root.b.state=stopped").check().exits(0).says("  b ", "stopped").lacks("warning");
    String old = desk.keepAsOld();
    desk.remove("root.b.state").check("--against", old).exits(0).says("root.b stays stopped");
  }

  @Test
  public void anUnknownStateListsTheValidOnes() {
    desk.set("root.b.state=STOP").check().exits(1).says(":8: error", "RUNNING or STOPPED");
  }

  @Test
  public void allOfAFilesFaultsComeAtOnce() {
    desk.set("root.b.state=STOP", "root.a.a2.capacity=49", "queue-mappings=u:ana:nowhere");
    desk.check().exits(1).says("does not start", "3 errors");
  }
}
