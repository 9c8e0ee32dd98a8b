package io.rebound.core;

import io.rebound.core.Application.Stage;
import io.rebound.core.amount.Amount;
import io.rebound.core.spec.SchedulerSpec;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler's whole state, and every event that changes it. The same events give the same
 * decisions. An event for a container, application or node that is gone changes nothing.
 *
 * <p>It is not thread-safe, and even its readers may fill caches: the caller holds one lock.
 */
public final class Cluster {
  private final InstantSource clock;
  private final QueueTree queues;
  private final WaitingIndex index;
  private final Ledger ledger;
  private final Admission admission;
  private final Reservations reservations;
  private final Asks asks;
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Map<String, Application> applications = new LinkedHashMap<>();
  private long submissions;
  private long heartbeats;

  public Cluster(SchedulerSpec spec, InstantSource clock, Observer observer) {
    this.clock = clock;
    queues = new QueueTree(spec);
    index = new WaitingIndex(queues);
    ledger = new Ledger(index, observer);
    admission = new Admission(queues, ledger, index, observer);
    reservations = new Reservations(ledger, index);
    asks = new Asks(queues, index, reservations);
  }

  // Queues

  /**
   * Takes a new description of the queues, whole or not at all.
   *
   * @throws IllegalArgumentException if a leaf that has applications is no leaf in it
   */
  public void configure(SchedulerSpec spec) {
    queues.configure(spec);
    index.invalidate();
    nodes.values().forEach(this::endUselessReservations);
    admission.review();
  }

  public SchedulerSpec spec() {
    return queues.spec();
  }

  public InstantSource clock() {
    return clock;
  }

  public ParentQueue root() {
    return queues.root();
  }

  public @Nullable Queue queue(String path) {
    return queues.queue(path);
  }

  /** Every queue, parents before their children. */
  public Collection<Queue> queues() {
    return queues.all();
  }

  public List<LeafQueue> leaves() {
    return queues.leaves();
  }

  /** The partitions that a queue, a node or an ask has named, the default one first. */
  public List<Partition> partitions() {
    return queues.partitions();
  }

  public @Nullable Partition partition(String label) {
    return queues.knownPartition(label);
  }

  public Partition defaultPartition() {
    return queues.partition(Partition.DEFAULT);
  }

  /** Says whether asks for the default partition may borrow idle nodes with this label. */
  public void setShared(String label, boolean shared) {
    Partition partition = queues.partition(label);
    if (!partition.isDefault() && partition.shared != shared) {
      partition.shared = shared;
      index.invalidate();
      resized(partition);
    }
  }

  // Nodes

  /** Adds a node under an id that no other has. */
  public Node addNode(String id, String host, String rack, String label, Amount total) {
    Node node = new Node(id, host, rack, queues.partition(label), total);
    if (nodes.putIfAbsent(id, node) != null) {
      throw new IllegalArgumentException("There is already a node " + id);
    }
    node.partition().add(node);
    resized(node.partition());
    return node;
  }

  /** Removes the node with all that it holds. */
  public void removeNode(Node node) {
    if (nodes.remove(node.id(), node)) {
      List.copyOf(node.reservations).forEach(reservations::end);
      List.copyOf(node.containers).forEach(this::vacate);
      node.partition().remove(node);
      node.removed = true;
      resized(node.partition());
    }
  }

  /** A node may shrink below what it holds. It then takes nothing until enough has ended. */
  public void resizeNode(Node node, Amount total) {
    if (!node.removed && !total.equals(node.total())) {
      node.reshape(node.partition(), total);
      resized(node.partition());
      endUselessReservations(node);
    }
  }

  /** Moves the node, and the use of what runs on it, to another partition. */
  public void relabelNode(Node node, String label) {
    Partition from = node.partition();
    if (node.removed || from.label().equals(label)) {
      return;
    }
    Partition to = queues.partition(label);
    List.copyOf(node.reservations).forEach(reservations::end);
    List<Container> running =
        node.containers.stream().filter(each -> each.state == Container.State.RUNNING).toList();
    recharge(running, () -> node.reshape(to, node.total()));
    queues.divide(from);
    index.resized(from);
    resized(to);
  }

  public void setIntake(Node node, Node.Intake intake) {
    if (!node.removed && node.intake() != intake) {
      node.setIntake(intake);
      endUselessReservations(node);
    }
  }

  public Collection<Node> nodes() {
    return Collections.unmodifiableCollection(nodes.values());
  }

  // Applications

  /** Why the leaf would not take a new application from this user, if it would not. */
  public Optional<Refusal> refusalToSubmit(LeafQueue leaf, String user) {
    return admission.refusal(leaf, user, false);
  }

  public Optional<Refusal> refusalToMove(Application application, LeafQueue leaf) {
    return leaf == application.queue()
        ? Optional.empty()
        : admission.refusal(leaf, application.user.name(), true);
  }

  /** Adds an application under an id that no other has. It asks no limit, as recovery must not. */
  public Application submit(String id, String user, LeafQueue leaf, int priority) {
    if (applications.containsKey(id)) {
      throw new IllegalArgumentException("There is already an application " + id);
    }
    Application application =
        new Application(id, submissions++, leaf.userFor(user), priority, defaultPartition());
    applications.put(id, application);
    leaf.add(application);
    return application;
  }

  /** Begins an attempt, which runs as soon as the limits on applications and masters allow. */
  public void startAttempt(Application application, Amount masterSize, String masterLabel) {
    if (!application.removed) {
      endAttempt(application);
      application.masterSize = masterSize;
      application.masterPartition = queues.partition(masterLabel);
      admission.enter(application);
    }
  }

  /**
   * Lets an attempt past every limit, because it turns out to have been running before a restart.
   */
  public void resumeAttempt(Application application) {
    if (application.stage != Stage.NO_ATTEMPT) {
      admission.setStage(application, Stage.RUNNING);
    }
  }

  /** Withdraws the attempt's asks. Containers stay until they are released. */
  public void endAttempt(Application application) {
    if (application.stage != Stage.NO_ATTEMPT) {
      asks.withdrawAll(application);
      application.blacklist = Set.of();
      admission.setStage(application, Stage.NO_ATTEMPT);
      admission.fillPlaceIn(application.queue());
    }
  }

  /** Removes the application and releases what it still holds. */
  public void remove(Application application) {
    if (!application.removed) {
      List.copyOf(application.containers()).forEach(this::release);
      endAttempt(application);
      application.removed = true;
      application.queue().remove(application);
      applications.remove(application.id());
    }
  }

  /** Moves the application with all that it holds. One that has containers keeps running. */
  public void move(Application application, LeafQueue to) {
    LeafQueue from = application.queue();
    if (application.removed || to == from) {
      return;
    }
    Stage stage = application.stage;
    List.copyOf(application.reservations).forEach(reservations::end);
    admission.setStage(application, Stage.NO_ATTEMPT);
    recharge(
        List.copyOf(application.containers()),
        () -> {
          application.user.askingCount -= application.asks.size();
          from.remove(application);
          application.user = to.userFor(application.user.name());
          to.add(application);
          application.user.askingCount += application.asks.size();
        });
    if (stage == Stage.RUNNING && !application.containers().isEmpty()) {
      admission.setStage(application, stage);
    } else if (stage != Stage.NO_ATTEMPT) {
      admission.enter(application);
    }
    admission.fillPlaceIn(from);
  }

  public void setPriority(Application application, int priority) {
    boolean waiting = application.queue().waiting.remove(application);
    application.priority = priority;
    if (waiting) {
      application.queue().waiting.add(application);
    }
    index.rerank(application);
  }

  /** Starts the masters that the limit now allows. It grows, unannounced, as other queues empty. */
  public void reviewWaitingApplications() {
    admission.review();
  }

  public @Nullable Application application(String id) {
    return applications.get(id);
  }

  /** Oldest first. */
  public Collection<Application> applications() {
    return Collections.unmodifiableCollection(applications.values());
  }

  /** How many of the user's applications, over all queues, count towards their parallel limit. */
  public int parallelCount(String user) {
    return admission.parallelCount(user);
  }

  // Asks

  /** Replaces what the application wants under this key. Null if it now wants nothing there. */
  public @Nullable Ask ask(Application application, Ask.Key key, Request request) {
    return application.stage == Stage.NO_ATTEMPT
        ? null
        : asks.state(application, key, request, heartbeats);
  }

  /** Replaces the hosts and racks that the current attempt will not run on. */
  public void setBlacklist(Application application, Set<String> places) {
    if (application.stage != Stage.NO_ATTEMPT && !places.equals(application.blacklist)) {
      asks.setBlacklist(application, places);
    }
  }

  public Amount headroom(Application application) {
    return application.stage == Stage.RUNNING
        ? Headroom.of(application, partitions())
        : Amount.ZERO;
  }

  /**
   * The {@link #headroom}, or null if that takes more than a glance. This alone may be called
   * without the lock. A change that is under way may then show in some of the sums and not yet in
   * others.
   */
  public @Nullable Amount headroomAtAGlance(Application application) {
    return application.stage == Stage.RUNNING
        ? Headroom.atAGlance(application, partitions())
        : null;
  }

  /** The sum of the weights of the leaf's users who are asking for the partition now. */
  public double askingWeight(LeafQueue leaf, Partition partition) {
    index.settle();
    QueueLine line = Line.find(leaf.lines, partition.owners);
    return line == null ? 0 : line.askingWeight();
  }

  /** Whether the user has an unmet ask for the partition in an application that may run. */
  public boolean isAsking(User user, Partition partition) {
    index.settle();
    return Line.find(user.lines, partition.owners) != null;
  }

  /** Whether a heartbeat in the ask's own partition can come to it. */
  public boolean isInLine(Ask ask) {
    index.settle();
    return !ask.lines.isEmpty() && ask.lines.get(0).isReachable();
  }

  // Containers

  /** Places what the node should take, handing each container over before choosing the next. */
  public void heartbeat(Node node, Consumer<Placement> launch) {
    if (!node.removed) {
      heartbeats++;
      if (node.intake() == Node.Intake.OPEN) {
        index.settle();
        new Heartbeat(this, reservations, node, heartbeats, launch).run();
      }
    }
  }

  /** Places one container of the ask on a node chosen by someone else, if room and limits allow. */
  public @Nullable Placement placeOn(Ask ask, Node node) {
    Locality locality = ask.localityOn(node);
    boolean possible =
        !node.removed
            && ask.count() > 0
            && ask.application().stage == Stage.RUNNING
            && ask.mayRunIn(node.partition())
            && ask.accepts(node)
            && spec().calculator().fits(ask.size(), node.available())
            && hardLimitsAllow(ask, node.partition());
    return possible && locality != null ? place(ask, node, locality) : null;
  }

  /** Enters a container that exists already, as after a restart, whatever the limits say. */
  public Container adopt(
      Application application,
      Node node,
      Amount size,
      boolean master,
      int priority,
      long startedAt) {
    Container container = new Container(application, node, size, master, priority, startedAt);
    if (application.removed || node.removed) {
      container.state = Container.State.GONE;
    } else {
      node.occupy(container);
      ledger.charge(container);
      if (master) {
        endUselessReservations(node);
      }
    }
    return container;
  }

  public void resize(Container container, Amount size) {
    if (container.state == Container.State.RUNNING && !size.equals(container.size)) {
      recharge(
          List.of(container),
          () -> {
            container.node().vacate(container);
            container.size = size;
            container.node().occupy(container);
          });
      endUselessReservations(container.node());
    }
  }

  /** Takes the container off its application, user and queues. It keeps its node's room. */
  public void release(Container container) {
    if (container.state == Container.State.RUNNING) {
      container.state = Container.State.ENDING;
      ledger.refund(container);
    }
  }

  /** Frees the container's room on its node, releasing it first if need be. */
  public void vacate(Container container) {
    release(container);
    if (container.state == Container.State.ENDING) {
      container.state = Container.State.GONE;
      container.node().vacate(container);
    }
  }

  // Preemption

  /** Keeps the room that preemption is about to free on the node for one container of the ask. */
  public Reservation claim(Ask ask, Node node) {
    return reservations.make(ask, node, Reservation.Kind.WARNED);
  }

  /** Notes that the containers in a claim's way have been killed. */
  public void markCleared(Reservation claim) {
    reservations.markCleared(claim);
  }

  public void cancel(Reservation reservation) {
    reservations.end(reservation);
  }

  // For the heartbeat

  /** Whether the maximums and the user's cap let the ask have a container in the partition. */
  static boolean hardLimitsAllow(Ask ask, Partition partition) {
    UserAccount user = ask.application().user.account(partition);
    return ask.size().equals(user.queue().narrow(ask.size()))
        && (partition != ask.partition() || user.capAllows(ask.isMaster()));
  }

  boolean anyAskNamesPlaces() {
    return asks.anyNamesPlaces();
  }

  Placement place(Ask ask, Node node, Locality locality) {
    asks.meetOne(ask, node, locality);
    Container container =
        adopt(
            ask.application(),
            node,
            ask.size(),
            ask.isMaster(),
            ask.key().priority(),
            clock.millis());
    return new Placement(container, ask, locality);
  }

  private void recharge(List<Container> containers, Runnable change) {
    containers.forEach(ledger::refund);
    change.run();
    containers.forEach(ledger::charge);
  }

  private void resized(Partition partition) {
    queues.divide(partition);
    index.resized(partition);
    admission.review();
  }

  private void endUselessReservations(Node node) {
    List.copyOf(node.reservations).forEach(reservations::endIfUseless);
  }
}
