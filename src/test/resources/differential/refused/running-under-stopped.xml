<?xml version="1.0"?>
<!-- A running child of a stopped parent. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>a,b</value></property>
  <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.b.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.state</name><value>STOPPED</value></property>
  <property><name>yarn.scheduler.capacity.root.a.state</name><value>RUNNING</value></property>
</configuration>
