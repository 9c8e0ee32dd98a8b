package io.rebound.core;

import io.rebound.core.amount.Amount;
import io.rebound.core.amount.Tally;
import io.rebound.core.machine.Machine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A NodeManager's room and what occupies it. It keeps its partition's sums in step with its own.
 */
public final class Node extends Attachable {
  /** Whether a node takes new containers, and if not, why. */
  public enum Intake {
    OPEN,
    DECOMMISSIONING,
    OVERLOADED
  }

  final List<Container> containers = new ArrayList<>();
  final List<Reservation> reservations = new ArrayList<>(0);
  boolean removed;

  private final String id;
  private final String host;
  private final String rack;
  private final Machine machine;
  private final Tally occupied = new Tally();
  private Amount masters = Amount.ZERO;
  private Amount reserved = Amount.ZERO;
  private Partition partition;
  private Amount total;
  private Intake intake = Intake.OPEN;

  Node(String id, String host, String rack, Partition partition, Amount total) {
    this.id = id;
    this.host = host;
    this.rack = rack;
    this.machine = new Machine(host);
    this.partition = partition;
    this.total = total;
  }

  public String id() {
    return id;
  }

  /** The name by which asks and blacklists know this node. */
  public String host() {
    return host;
  }

  public String rack() {
    return rack;
  }

  public Machine machine() {
    return machine;
  }

  public Partition partition() {
    return partition;
  }

  public Intake intake() {
    return intake;
  }

  public Amount total() {
    return total;
  }

  /** What its containers take, including those that have ended but are not yet reported gone. */
  public Amount occupied() {
    return occupied.amount();
  }

  /** The room that no container takes. A node that shrank below what it holds has none. */
  public Amount free() {
    return total.less(occupied.amount());
  }

  /** The free room that an ask without a reservation here may take. */
  public Amount available() {
    return intake == Intake.OPEN ? free().less(reserved) : Amount.ZERO;
  }

  /** The most that waiting could free: masters stay as long as their applications do. */
  public Amount roomBesideMasters() {
    return total.less(masters);
  }

  public List<Container> containers() {
    return Collections.unmodifiableList(containers);
  }

  public List<Reservation> reservations() {
    return Collections.unmodifiableList(reservations);
  }

  List<String> places() {
    return host.equals(rack) ? List.of(host) : List.of(host, rack);
  }

  void occupy(Container container) {
    Amount before = available();
    containers.add(container);
    occupied.add(container.size());
    if (container.isMaster()) {
      masters = masters.plus(container.size());
    }
    partition.occupied.add(container.size());
    postAvailable(before);
  }

  void vacate(Container container) {
    Amount before = available();
    containers.remove(container);
    occupied.subtract(container.size());
    if (container.isMaster()) {
      masters = masters.minus(container.size());
    }
    partition.occupied.subtract(container.size());
    postAvailable(before);
  }

  void reserve(Reservation reservation) {
    Amount before = available();
    reservations.add(reservation);
    reserved = reserved.plus(reservation.size());
    postAvailable(before);
  }

  void unreserve(Reservation reservation) {
    Amount before = available();
    reservations.remove(reservation);
    reserved = reserved.minus(reservation.size());
    postAvailable(before);
  }

  void setIntake(Intake newIntake) {
    Amount before = available();
    intake = newIntake;
    postAvailable(before);
  }

  void reshape(Partition newPartition, Amount newTotal) {
    partition.remove(this);
    partition = newPartition;
    total = newTotal;
    partition.add(this);
  }

  /** In one step, as headroom reads the partition's sum without the lock. */
  private void postAvailable(Amount before) {
    partition.available.add(available().minus(before));
  }

  @Override
  public String toString() {
    return id;
  }
}
