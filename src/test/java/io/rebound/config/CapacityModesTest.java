package io.rebound.config;

import static org.junit.Assert.assertEquals;

import io.rebound.core.amount.Amount;
import java.util.List;
import org.junit.Test;

/** What each way of writing a capacity comes to, and which mixtures are refused. */
public class CapacityModesTest {
  private final Draft draft = new Draft();

  @Test
  public void percentagesMultiplyFromRootDownAndRoundDown() {
    draft.queue("root.a.x", 33.3).queue("root.a.y", 66.7);
    draft.set("root.a.maximum-capacity", 80).set("root.a.y.maximum-capacity", 50);

    assertEquals(List.of(500L, 166L, 333L, 500L), draft.isClean().guaranteesMb(1000));
    assertEquals(List.of(800L, 800L, 400L, 1000L), draft.maximumsMb(1000));
  }

  @Test
  public void percentagesMayMiss100ByATwentieth() {
    draft.queue("root.b", 49.95).isClean();
    draft.queue("root.b", 49.9).isRefused("99.9", "Add 0.1");
    draft.queue("root.b", 50.1).isRefused("100.1", "Remove 0.1");
  }

  @Test
  public void childrenAddUpToZeroOnlyUnderZeroOrWithLeave() {
    draft.queue("root.a.x", 0).isRefused("root.a", "allow-zero-capacity-sum");
    draft.set("root.a.allow-zero-capacity-sum", true).isClean();

    Draft empty = new Draft().queue("root.a", 0).queue("root.b", 100);
    empty.queue("root.a.x", 0).isClean();
    empty.queue("root.a.x", 100).isRefused("root.a has no capacity");
  }

  @Test
  public void weightsShareTheParentAndMayStandAboveOrBelowPercentages() {
    draft.queue("root.a", "3w").queue("root.b", "1w").queue("root.a.x", 20).queue("root.a.y", 80);
    draft.queue("root.a.y.p", "0.5w").queue("root.a.y.q", "1.5w");

    assertEquals(List.of(750L, 150L, 600L, 150L, 450L, 250L), draft.isClean().guaranteesMb(1000));
  }

  @Test
  public void amountsAreScaledToFitASmallCluster() {
    draft.queue("root.a", "[memory=3Gi,vcores=3]").queue("root.b", "[memory=1024,vcores=1]");

    assertEquals(List.of(3072L, 1024L), draft.isClean().guaranteesMb(10_000));
    assertEquals(List.of(1536L, 512L), draft.guaranteesMb(2048));
  }

  @Test
  public void amountsMustFitTheirParentAndTheirMaximum() {
    draft.queue("root.a", "[memory=4096]").queue("root.b", "[memory=4096]");
    draft.queue("root.a.x", "[memory=5000]").isRefused("root.a.capacity", "sum of its children");
    draft.queue("root.a.x", "[memory=4096]").set("root.b.maximum-capacity", "[memory=2048]");
    draft.isRefused("root.b.capacity", "maximum of [memory=2048");
    draft
        .set("root.b.maximum-capacity", "[memory=8192]")
        .set("root.a.maximum-capacity", "[memory=5000]");
    draft.set("root.a.x.maximum-capacity", "[memory=6000]").isRefused("parent's maximum");
  }

  @Test
  public void legacyModeKeepsTheKindsApart() {
    draft.queue("root.a", "1w").isRefused("mix kinds", "a 1w, b 50", "legacy-queue-mode");
    draft.queue("root.a", "[memory=4096]").isRefused("mix kinds");
    draft
        .queue("root.a", 50)
        .queue("root.a.x", "[memory=1024]")
        .isRefused("root.a and its children");
  }

  @Test
  public void aVectorNeedsLegacyModeOff() {
    draft.queue("root.a", "[memory=50%,vcores=2w]").queue("root.b", 100);

    draft.warns("root.a.capacity", "Counts as 0", "legacy-queue-mode");
  }

  @Test
  public void mixedModeTakesAmountsThenPercentagesOfTheRestThenWeights() {
    draft
        .mixedMode()
        .queue("root.a", "1w")
        .queue("root.b", 25)
        .queue("root.c", "[memory=200,vcores=20]");

    assertEquals(List.of(600L, 200L, 200L), draft.isClean().guaranteesMb(1000));
  }

  @Test
  public void eachResourceOfAVectorGoesItsOwnWay() {
    draft.mixedMode().site("yarn.resource-types", "yarn.io/gpu");
    draft.queue("root.a", "[memory=25%,vcores=1w,yarn.io/gpu=6]");
    draft.queue("root.b", "[memory=1w,vcores=40,yarn.io/gpu=50%]");

    assertEquals(
        List.of(Amount.of(250, 60, 6), Amount.of(750, 40, 1)),
        draft.isClean().guarantees(Amount.of(1000, 100, 8)));
  }

  @Test
  public void mixedModeCutsWhatIsListedLastWithAWarning() {
    draft.mixedMode().queue("root.a", 80).warns("add up to 130");

    assertEquals(List.of(800L, 200L), draft.guaranteesMb(1000));
  }

  @Test
  public void everyLabelThatIsNamedMustBeDividedFromRootDown() {
    draft.queue("root.a.x", 100).set("root.a.x.accessible-node-labels.gpu.capacity", 100);
    draft.isRefused("under root for the label gpu", "root.a.x.accessible-node-labels.gpu");
    draft.set("root.a.accessible-node-labels.gpu.capacity", 100).isClean();
  }

  @Test
  public void aLabelThatCannotBeUsedIsPointedOut() {
    draft.onClusterWithLabels("gpu").warns("No queue can use the label gpu");
    draft.set("root.a.accessible-node-labels.gpu.capacity", 100).isClean();
    draft
        .set("root.b.accessible-node-labels", "gpu")
        .warns("root.b.accessible-node-labels.gpu.capacity", "root.b has the label gpu");
    draft
        .queue("root.b.x", 100)
        .set("root.b.x.default-node-label-expression", "gpu")
        .set("root.b.x.accessible-node-labels.gpu.capacity", 0);
    draft.warns("root.b.accessible-node-labels.gpu.capacity", "root.b.x has the label gpu");
    draft.set("root.a.accessible-node-labels", " ").warns("root.a cannot use this guarantee");
  }
}
