package io.rebound.core;

import io.rebound.core.amount.Amount;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What is still unmet of a {@link Request}. It exists while at least one container is. */
public final class Ask extends Attachable {
  /**
   * Tells an application's asks apart.
   *
   * @param priority a lower number is served first
   * @param resizes the container that this ask would enlarge, if any
   */
  public record Key(int priority, long requestId, @Nullable String resizes) {
    /** As in YARN, new containers come before the enlarging of old ones. */
    long band() {
      return (resizes == null ? 0 : 1L << 33) + priority;
    }
  }

  public static final Comparator<Ask> SERVING_ORDER =
      Comparator.<Ask>comparingLong(ask -> ask.key.band())
          .thenComparingDouble(ask -> (double) ask.key.requestId())
          .thenComparingLong(ask -> ask.sequence);

  final List<AskLine> lines = new ArrayList<>(1);
  final List<Reservation> reservations = new ArrayList<>(0);
  final long sequence;

  /** Heartbeats on which it passed a node up since it last got one that it named. */
  int offersPassed;

  /** The last of those heartbeats, so that none is counted twice. */
  long lastPassed = -1;

  /** The heartbeat at which it began, or was last served in its own partition. */
  long lastServed;

  private final Application application;
  private final Key key;
  private Request request;
  private Partition partition;
  private Amount size = Amount.ZERO;
  private int count;
  private Map<String, Integer> wantedAt = Map.of();

  Ask(Application application, Key key, long sequence, Partition partition, Request request) {
    this.application = application;
    this.key = key;
    this.sequence = sequence;
    this.partition = partition;
    this.request = request;
  }

  public Application application() {
    return application;
  }

  public Key key() {
    return key;
  }

  public Partition partition() {
    return partition;
  }

  public Amount size() {
    return size;
  }

  /** The containers still wanted, including those that have a reservation. */
  public int count() {
    return count;
  }

  public boolean isMaster() {
    return request.master();
  }

  public List<Reservation> reservations() {
    return Collections.unmodifiableList(reservations);
  }

  /** The hosts and racks on which containers are still wanted, with how many. */
  public Map<String, Integer> wantedAt() {
    return Collections.unmodifiableMap(wantedAt);
  }

  public boolean namesPlaces() {
    return !wantedAt.isEmpty();
  }

  /** Whether only the places that it names will do. */
  public boolean isStrict() {
    return !request.places().relaxed();
  }

  public boolean hasConstraint() {
    return request.constraint() != null;
  }

  /** Whether it may run in this partition: its own, or a shared one that it borrows. */
  public boolean mayRunIn(Partition there) {
    return there == partition ? application.queue().spec.mayUse(there.label()) : mayBorrow(there);
  }

  /** Masters do not borrow, as their applications would die when the owner came back. */
  boolean mayBorrow(Partition there) {
    return there.shared && partition.isDefault() && !isMaster();
  }

  /** How close the node is, or null if the hosts and racks that it names rule the node out. */
  public @Nullable Locality localityOn(Node node) {
    return request.places().localityOn(node, wantedAt);
  }

  public boolean meetsConstraint(Node node) {
    Predicate<Node> constraint = request.constraint();
    return constraint == null || constraint.test(node);
  }

  /** Whether it could ever take this node, leaving aside room, limits and waits. */
  public boolean accepts(Node node) {
    return !application.hasBlacklisted(node) && localityOn(node) != null && meetsConstraint(node);
  }

  void restate(Partition newPartition, Request newRequest, Amount newSize) {
    application.wanted.subtract(size().times(count));
    partition = newPartition;
    request = newRequest;
    size = newSize;
    count = Math.max(0, newRequest.count());
    wantedAt =
        newRequest.places().counts().isEmpty()
            ? Map.of()
            : new HashMap<>(newRequest.places().counts());
    application.wanted.add(size().times(count));
  }

  /** Takes one container off, as YARN does: from the host, the rack and the total. */
  void meetOne(Node node, Locality locality) {
    count--;
    application.wanted.subtract(size());
    if (locality == Locality.HOST) {
      takeOneAt(node.host());
    }
    if (locality != Locality.ANYWHERE) {
      takeOneAt(node.rack());
    }
  }

  private void takeOneAt(String place) {
    wantedAt.computeIfPresent(place, (name, left) -> left == 1 ? null : left - 1);
  }

  @Override
  public String toString() {
    return application + "'s ask for " + count + " of " + size();
  }
}
