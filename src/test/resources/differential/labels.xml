<?xml version="1.0"?>
<!-- Two partitions, a default label that is inherited, and a queue with no guarantee. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,ml,spare</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>80</value></property>
  <property><name>yarn.scheduler.capacity.root.default.accessible-node-labels</name><value> </value></property>
  <property><name>yarn.scheduler.capacity.root.ml.capacity</name><value>20</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.accessible-node-labels</name><value>gpu,ssd</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.default-node-label-expression</name><value>gpu</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.accessible-node-labels.gpu.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.accessible-node-labels.ssd.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.accessible-node-labels.ssd.maximum-capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.queues</name><value>train,serve</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.train.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.train.accessible-node-labels.gpu.capacity</name><value>75</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.train.accessible-node-labels.ssd.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.serve.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.serve.accessible-node-labels</name><value>gpu</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.serve.accessible-node-labels.gpu.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.serve.accessible-node-labels.gpu.maximum-capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.serve.user-limit-factor</name><value>10</value></property>
  <property><name>yarn.scheduler.capacity.root.spare.capacity</name><value>0</value></property>
  <property><name>yarn.scheduler.capacity.root.spare.maximum-capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.spare.maximum-applications</name><value>10</value></property>
</configuration>
