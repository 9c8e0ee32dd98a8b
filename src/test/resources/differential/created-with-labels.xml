<?xml version="1.0"?>
<!-- Both kinds of created queue on a label, with templates. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,teams,users</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>20</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.accessible-node-labels.gpu.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.auto-queue-creation-v2.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.auto-queue-creation-v2.template.maximum-capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.auto-queue-creation-v2.template.accessible-node-labels.gpu.capacity</name><value>2w</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.auto-queue-creation-v2.template.accessible-node-labels.gpu.maximum-capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.users.capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.users.accessible-node-labels.gpu.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.users.auto-create-child-queue.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.users.leaf-queue-template.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.users.leaf-queue-template.accessible-node-labels</name><value>gpu</value></property>
  <property><name>yarn.scheduler.capacity.root.users.leaf-queue-template.accessible-node-labels.gpu.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.queue-mappings</name><value>u:ana:root.users.%user</value></property>
</configuration>
