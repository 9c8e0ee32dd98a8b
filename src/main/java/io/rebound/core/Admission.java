package io.rebound.core;

import io.rebound.core.Application.Stage;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The three gates that an application passes: the number that a queue takes, the number that may
 * run at once, and the ApplicationMaster limit. Nothing that has passed a gate is sent back.
 */
final class Admission {
  private final QueueTree queues;
  private final Ledger ledger;
  private final WaitingIndex index;
  private final Observer observer;
  private final NavigableSet<Application> parked =
      new TreeSet<>(Comparator.comparingLong(Application::sequence));
  private final Set<LeafQueue> leavesWithWaiting = new LinkedHashSet<>();
  private final Map<String, Integer> parallelByUser = new HashMap<>();

  Admission(QueueTree queues, Ledger ledger, WaitingIndex index, Observer observer) {
    this.queues = queues;
    this.ledger = ledger;
    this.index = index;
    this.observer = observer;
  }

  /** {@code moving} is for one that is in the cluster already, and so does not add to it. */
  Optional<Refusal> refusal(LeafQueue leaf, String userName, boolean moving) {
    for (Queue queue = leaf; queue != null; queue = queue.parent()) {
      if (queue.spec.stopped()) {
        return Optional.of(new Refusal.Stopped(queue.path()));
      }
    }
    if (leaf.applicationCount >= leaf.maximumApplications()) {
      return Optional.of(new Refusal.QueueFull(leaf.path(), leaf.maximumApplications()));
    }
    User user = leaf.user(userName);
    if ((user == null ? 0 : user.applicationCount) >= leaf.maximumApplicationsPerUser()) {
      return Optional.of(
          new Refusal.UserFull(leaf.path(), userName, leaf.maximumApplicationsPerUser()));
    }
    int maximum = queues.spec().applicationLimits().maximumApplications();
    return !moving && queues.root().applicationCount >= maximum
        ? Optional.of(new Refusal.ClusterFull(maximum))
        : Optional.empty();
  }

  int parallelCount(String user) {
    return parallelByUser.getOrDefault(user, 0);
  }

  /** Takes an application that is at no stage as far as the limits allow. */
  void enter(Application application) {
    setStage(application, mayRunInParallel(application) ? Stage.WAITING : Stage.PARKED);
    startMasters(application.queue());
  }

  /** Lets others have what an application has just left in {@code leaf}. */
  void fillPlaceIn(LeafQueue leaf) {
    if (parked.isEmpty()) {
      startMasters(leaf);
    } else {
      review();
    }
  }

  /** Lets everything through that the limits now allow. */
  void review() {
    for (Application application : List.copyOf(parked)) {
      if (mayRunInParallel(application)) {
        setStage(application, Stage.WAITING);
      }
    }
    List.copyOf(leavesWithWaiting).forEach(this::startMasters);
  }

  /** The one place where a stage changes, with all that is counted by stage. */
  void setStage(Application application, Stage stage) {
    if (application.stage != stage) {
      count(application, -1);
      application.stage = stage;
      count(application, 1);
      observer.stageChanged(application);
    }
  }

  private void count(Application application, int sign) {
    switch (application.stage) {
      case NO_ATTEMPT -> {}
      case PARKED -> setMember(parked, application, sign > 0);
      case WAITING -> {
        LeafQueue leaf = application.queue();
        setMember(leaf.waiting, application, sign > 0);
        setMember(leavesWithWaiting, leaf, !leaf.waiting.isEmpty());
        application.user.waitingCount += sign;
        countParallel(application, sign);
      }
      case RUNNING -> {
        ledger.postMaster(application, sign);
        countParallel(application, sign);
        if (sign > 0) {
          index.addAll(application);
        } else {
          index.removeAll(application);
        }
      }
    }
  }

  private void countParallel(Application application, int sign) {
    parallelByUser.merge(application.user.name(), sign, Admission::sumUnlessZero);
    for (Queue queue = application.queue(); queue != null; queue = queue.parent()) {
      queue.parallelCount += sign;
    }
  }

  private boolean mayRunInParallel(Application application) {
    for (Queue queue = application.queue(); queue != null; queue = queue.parent()) {
      if (queue.parallelCount >= queue.spec.maxParallelApps()) {
        return false;
      }
    }
    String user = application.user.name();
    return parallelCount(user) < queues.spec().applicationLimits().maxParallelApps(user);
  }

  private void startMasters(LeafQueue leaf) {
    // Thousands may wait, and what the queue has no room for once it has no room for again.
    Application tooLarge = null;
    for (Application application : List.copyOf(leaf.waiting)) {
      if (tooLarge == null || !hasSameMaster(application, tooLarge)) {
        switch (MasterLimits.judge(application)) {
          case STARTS -> setStage(application, Stage.RUNNING);
          case QUEUE_LIMIT -> tooLarge = application;
          case USER_LIMIT -> {}
        }
      }
    }
  }

  private static boolean hasSameMaster(Application one, Application other) {
    return one.masterPartition == other.masterPartition && one.masterSize.equals(other.masterSize);
  }

  private static @Nullable Integer sumUnlessZero(int count, int change) {
    return count + change == 0 ? null : count + change;
  }

  private static <T> void setMember(Set<T> set, T element, boolean member) {
    if (member) {
      set.add(element);
    } else {
      set.remove(element);
    }
  }
}
