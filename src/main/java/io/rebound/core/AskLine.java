package io.rebound.core;

/**
 * An ask's place in its application. It has one while some node of the lane could serve it, so an
 * ask for a host that is gone costs no heartbeat anything.
 */
final class AskLine extends Line {
  final Ask ask;
  final ApplicationLine application;

  /** What the lane's nodes could do for it, as of the last {@link #survey}. */
  Reach reach = Reach.NOWHERE;

  AskLine(Ask ask, ApplicationLine application) {
    super(application.lane, application);
    this.ask = ask;
    this.application = application;
  }

  void survey() {
    reach = Reach.of(ask, lane.partition());
  }

  @Override
  void rerank() {
    int servable = Math.min(ask.count(), reach.containers()) - ask.reservations.size();
    if (servable <= 0) {
      leave();
      return;
    }
    stand(
        ask.key().band(),
        (double) ask.key().requestId(),
        ask.sequence,
        0,
        ask.size(),
        ask.size().times(servable));
  }
}
