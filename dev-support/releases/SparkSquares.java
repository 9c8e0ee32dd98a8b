import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * The Spark job that SparkIT compiles against Spark's jars and submits. It adds up squares twice,
 * and in between waits for dynamic allocation to give its idle executors back.
 */
public final class SparkSquares {
  private static final int TASKS = 2;

  public static void main(String[] arguments) throws InterruptedException {
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("squares"))) {
      report(spark, "at the start");
      for (int round = 1; round <= 2; round++) {
        System.out.println("> sum " + sumOfSquares(spark));
        report(spark, "after work");
        while (executors(spark) > 0) {
          Thread.sleep(100);
        }
        report(spark, "when idle");
      }
    }
  }

  private static int sumOfSquares(JavaSparkContext spark) {
    List<Integer> numbers = IntStream.rangeClosed(1, 100).boxed().toList();
    return spark.parallelize(numbers, TASKS).map(n -> n * n).reduce(Integer::sum);
  }

  private static void report(JavaSparkContext spark, String when) {
    System.out.println("> " + (executors(spark) > 0 ? "executors " : "no executors ") + when);
  }

  /** Spark lists the driver among them. */
  private static int executors(JavaSparkContext spark) {
    return spark.sc().getExecutorMemoryStatus().size() - 1;
  }
}
