package io.rebound.differential;

import io.rebound.differential.Fact.Tolerance;
import io.rebound.testing.Ask;
import io.rebound.testing.MockApp;
import io.rebound.testing.MockCluster;
import io.rebound.testing.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.service.ServiceStateException;
import org.apache.hadoop.yarn.api.records.QueueACL;
import org.apache.hadoop.yarn.api.records.QueueConfigurations;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnRuntimeException;
import org.apache.hadoop.yarn.util.resource.Resources;

/** Starts one scheduler on one file, and notes all that clients can see of the file's effect. */
final class Observer {
  static final Fact STARTS = new Fact(Tolerance.NONE, "starts");

  private static final String PREFIX = "yarn.scheduler.capacity.";
  private static final int SLOTS_PER_NODE = 32;
  private static final int UNLABELLED_NODES = 2;

  private record Request(String user, String name, String queue) {}

  private final MockCluster cluster;
  private final Cast cast;
  private final Map<Fact, Object> facts = new LinkedHashMap<>();
  private final Map<String, Request> wayIntoLeaf = new TreeMap<>();

  private Observer(MockCluster cluster, Cast cast) {
    this.cluster = cluster;
    this.cast = cast;
  }

  static Map<Fact, Object> observe(String scheduler, String xml) {
    try (MockCluster cluster = new MockCluster()) {
      // Stock's own threads would place containers outside the rounds, and the last key wins.
      String onHeartbeats =
          "<property><name>%sschedule-asynchronously.enable</name><value>false</value></property>"
              .formatted(PREFIX);
      String end = "</configuration>";
      cluster.scheduler(scheduler).queues().text(xml.replace(end, onHeartbeats + end));
      return new Observer(cluster, new Cast(xml)).observe();
    }
  }

  private Map<Fact, Object> observe() {
    configure();
    try {
      cluster.start();
    } catch (ServiceStateException | YarnRuntimeException | IllegalArgumentException refused) {
      return Map.of(STARTS, false);
    }
    facts.put(STARTS, true);
    addNodes();
    Map<String, QueueInfo> declared = queues();
    declared.forEach(this::noteQueue);
    declared.keySet().forEach(this::noteAcls);
    submitEverywhere(declared);
    wayIntoLeaf.forEach(this::noteLoneUser);
    wayIntoLeaf.keySet().stream()
        .filter(path -> !declared.containsKey(path))
        .forEach(this::noteAcls);
    return facts;
  }

  private void configure() {
    cluster
        .site(YarnConfiguration.YARN_ACL_ENABLE, true)
        .site(YarnConfiguration.YARN_ADMIN_ACL, "operator")
        .site(PREFIX + "per-node-heartbeat.maximum-offswitch-assignments", SLOTS_PER_NODE);
    cast.groupsByUser.forEach(
        (user, groups) -> cluster.groups(user, groups.toArray(String[]::new)));
    if (!cast.resourceTypes.isEmpty()) {
      cluster.resourceTypes(cast.resourceTypes);
    }
  }

  private void addNodes() {
    cast.labels.forEach(label -> cluster.addLabel(label, true));
    for (int i = 0; i < UNLABELLED_NODES; i++) {
      cluster.newNode(nodeSize(), 1).register();
    }
    cast.labels.forEach(label -> cluster.newNode(nodeSize(), 1).register().label(label));
  }

  private static Resource nodeSize() {
    Resource size = MockCluster.slots(SLOTS_PER_NODE);
    for (int type = 2; type < size.getResources().length; type++) {
      size.setResourceValue(type, SLOTS_PER_NODE);
    }
    return size;
  }

  private Map<String, QueueInfo> queues() {
    Map<String, QueueInfo> queues = new TreeMap<>();
    try {
      collect(cluster.scheduler().getQueueInfo("root", true, true), queues);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return queues;
  }

  private static void collect(QueueInfo queue, Map<String, QueueInfo> queues) {
    queues.put(queue.getQueuePath(), queue);
    queue.getChildQueues().forEach(child -> collect(child, queues));
  }

  private void noteQueue(String path, QueueInfo queue) {
    note(Tolerance.NONE, path + " state", queue.getQueueState());
    note(Tolerance.NONE, path + " labels", new TreeSet<>(queue.getAccessibleNodeLabels()));
    String defaultLabel = Objects.toString(queue.getDefaultNodeLabelExpression(), "");
    note(Tolerance.NONE, path + " default label", defaultLabel);
    note(Tolerance.NONE, path + " max-parallel-apps", queue.getMaxParallelApps());
    note(Tolerance.FRACTION, path + " capacity", queue.getCapacity());
    note(Tolerance.FRACTION, path + " maximum-capacity", Math.min(1, queue.getMaximumCapacity()));
    for (String label : partitions(queue)) {
      QueueConfigurations there = queue.getQueueConfigurations().get(label);
      if (there != null && there.getAbsoluteCapacity() > 0) {
        String name = path + " in [" + label + "] ";
        note(Tolerance.FRACTION, name + "absolute capacity", there.getAbsoluteCapacity());
        note(
            Tolerance.FRACTION,
            name + "absolute maximum",
            Math.min(1, there.getAbsoluteMaxCapacity()));
        noteAmount(name + "guarantee", there.getEffectiveMinCapacity(), label);
        noteAmount(name + "maximum", there.getEffectiveMaxCapacity(), label);
      }
    }
  }

  /** Stock shows a maximum of 150% as it is, but nobody gets more than all. */
  private void noteAmount(String name, Resource amount, String label) {
    Resource all = Resources.multiply(nodeSize(), label.isEmpty() ? UNLABELLED_NODES : 1);
    for (ResourceInformation part : Resources.componentwiseMin(amount, all).getResources()) {
      note(Tolerance.AMOUNT, name + " " + part.getName(), part.getValue());
    }
  }

  private Set<String> partitions(QueueInfo queue) {
    Set<String> labels = new TreeSet<>(cast.labels);
    if (!queue.getAccessibleNodeLabels().contains("*")) {
      labels.retainAll(queue.getAccessibleNodeLabels());
    }
    labels.add("");
    return labels;
  }

  private void noteAcls(String path) {
    for (QueueACL acl : QueueACL.values()) {
      List<String> allowed =
          cast.groupsByUser.keySet().stream()
              .map(UserGroupInformation::createRemoteUser)
              .filter(user -> cluster.scheduler().checkAccess(user, acl, path))
              .map(UserGroupInformation::getUserName)
              .toList();
      note(Tolerance.NONE, path + " " + acl, allowed);
    }
  }

  private void submitEverywhere(Map<String, QueueInfo> queues) {
    Set<Request> requests = new LinkedHashSet<>();
    cast.groupsByUser.keySet().forEach(user -> requests.add(new Request(user, "job", "default")));
    cast.applicationNames.forEach(name -> requests.add(new Request("stranger", name, "default")));
    requests.add(new Request("stranger", "job", "nowhere"));
    queues.forEach(
        (path, queue) -> {
          String user = someoneAllowedIn(path);
          requests.add(new Request("stranger", "job", path));
          for (String name : List.of(path, queue.getQueueName(), path + ".made")) {
            requests.add(new Request(user, "job", name));
          }
        });
    for (Request request : requests) {
      Optional<MockApp> app = submit(request);
      Optional<String> leaf = app.map(accepted -> accepted.rmApp().getQueue());
      note(Tolerance.NONE, request + " lands in", leaf.orElse("no queue"));
      leaf.ifPresent(path -> wayIntoLeaf.putIfAbsent(path, request));
      app.ifPresent(this::end);
    }
  }

  private String someoneAllowedIn(String path) {
    for (String name : cast.groupsByUser.keySet()) {
      UserGroupInformation user = UserGroupInformation.createRemoteUser(name);
      if (cluster.scheduler().checkAccess(user, QueueACL.SUBMIT_APPLICATIONS, path)) {
        return name;
      }
    }
    return "stranger";
  }

  private void noteLoneUser(String leaf, Request request) {
    for (String label : partitions(queues().get(leaf))) {
      Object slots = "refused";
      Optional<MockApp> app = submit(request);
      if (app.isPresent()) {
        app.get().ask(Ask.containers(UNLABELLED_NODES * SLOTS_PER_NODE).label(label));
        cluster.settle();
        slots = app.get().slots();
        end(app.get());
        cluster.rounds(2);
      }
      note(Tolerance.SLOTS, leaf + " in [" + label + "] gives a lone user", slots);
    }
  }

  private Optional<MockApp> submit(Request request) {
    try {
      return Optional.of(
          cluster.application(request.user(), request.queue()).name(request.name()).submit());
    } catch (Refusal refused) {
      return Optional.empty();
    }
  }

  private void end(MockApp app) {
    app.kill();
    cluster.forget(app);
  }

  private void note(Tolerance tolerance, String name, Object value) {
    facts.put(new Fact(tolerance, name), value);
  }
}
