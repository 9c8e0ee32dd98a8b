<?xml version="1.0"?>
<!-- Any one key for a label lets a queue borrow its nodes. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>a,b,c,d</value></property>
  <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.b.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.c.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.d.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.a.accessible-node-labels.gpu.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.b.accessible-node-labels.gpu.capacity</name><value>0</value></property>
  <property><name>yarn.scheduler.capacity.root.c.accessible-node-labels.gpu.maximum-capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.d.accessible-node-labels.gpu.maximum-am-resource-percent</name><value>0.5</value></property>
</configuration>
