package io.rebound.core;

import io.rebound.core.amount.Amount;
import io.rebound.core.spec.OrderingPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ask whose turn it is on a node: from root down the first queue that can use the room,
 * and in it the first application among users within their minimum, else within their share, else
 * among the rest, to whom the room is lent.
 */
final class Turn {
  private static final double ANY_LOAD = Double.POSITIVE_INFINITY;

  /** What an ask says to the node. */
  enum Answer {
    TAKES,
    /** It could take the node, but still hopes for a better one. */
    PASSES,
    CANNOT
  }

  private final Function<AskLine, Answer> offer;
  private final List<AskLine> passed = new ArrayList<>(0);

  Turn(Function<AskLine, Answer> offer) {
    this.offer = offer;
  }

  /** The asks that passed the node up when it was their turn, in all searches so far. */
  List<AskLine> passed() {
    return passed;
  }

  void notePassed(AskLine line) {
    passed.add(line);
  }

  /** The first ask under {@code queue} that fits {@code room} and takes the node. */
  @Nullable AskLine find(QueueLine queue, Amount room) {
    Amount left = queue.account.maximum().narrow(room, queue.account.used());
    if (queue.account.queue() instanceof LeafQueue) {
      return inLeaf(queue, left);
    }
    for (Line child = queue.ranking.first(left, ANY_LOAD);
        child != null;
        child = queue.ranking.next(child, left, ANY_LOAD)) {
      AskLine found = find((QueueLine) child, left);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private @Nullable AskLine inLeaf(QueueLine leaf, Amount room) {
    Amount used = leaf.account.used();
    int passedBefore = passed.size();
    double minimum = UserLimits.minimumMb(leaf.account, used);
    AskLine found = amongUsers(leaf, room, Double.NEGATIVE_INFINITY, minimum);
    if (found != null) {
      return found;
    }
    double share = UserLimits.shareMb(leaf.account, used, leaf.askingWeight());
    found = share > minimum ? amongUsers(leaf, room, minimum, share) : null;
    boolean lends = found == null && passed.size() == passedBefore;
    return lends ? amongUsers(leaf, room, share, ANY_LOAD) : found;
  }

  /**
   * Looks among the users whose load is above {@code lighter} and at most {@code heaviest}. A user
   * stands where their first application does, so if it is a later one of theirs that can use the
   * node, the users who follow may still have an earlier one.
   */
  private @Nullable AskLine amongUsers(
      QueueLine leaf, Amount room, double lighter, double heaviest) {
    boolean byUser =
        ((LeafQueue) leaf.account.queue()).rules().ordering() == OrderingPolicy.USER_FAIR;
    int passedBefore = passed.size();
    AskLine best = null;
    for (Line user = leaf.ranking.first(room, heaviest);
        user != null && (best == null || user.precedes(best.application));
        user = leaf.ranking.next(user, room, heaviest)) {
      AskLine found = user.load() > lighter ? inUser((UserLine) user, room, best) : null;
      if (found != null) {
        best = found;
        if (byUser || !user.precedes(found.application)) {
          break;
        }
      }
    }
    if (best != null && !byUser && passed.size() > passedBefore) {
      ApplicationLine winner = best.application;
      passed.subList(passedBefore, passed.size()).removeIf(ask -> winner.precedes(ask.application));
    }
    return best;
  }

  private @Nullable AskLine inUser(UserLine user, Amount room, @Nullable AskLine toBeat) {
    for (Line application = user.ranking.first(room, ANY_LOAD);
        application != null && (toBeat == null || application.precedes(toBeat.application));
        application = user.ranking.next(application, room, ANY_LOAD)) {
      AskLine found = inApplication((ApplicationLine) application, room);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** While an ask passes, those of lower priority wait too: frameworks count on that order. */
  private @Nullable AskLine inApplication(ApplicationLine application, Amount room) {
    long lastBand = Long.MAX_VALUE;
    for (Line line = application.ranking.first(room, ANY_LOAD);
        line != null && line.band() <= lastBand;
        line = application.ranking.next(line, room, ANY_LOAD)) {
      AskLine ask = (AskLine) line;
      // A user who is in line may have any container but, perhaps, a master.
      boolean capped = ask.ask.isMaster() && !application.user.capAllows(true);
      Answer answer = capped ? Answer.CANNOT : offer.apply(ask);
      if (answer == Answer.TAKES) {
        return ask;
      }
      if (answer == Answer.PASSES) {
        notePassed(ask);
        lastBand = line.band();
      }
    }
    return null;
  }
}
