<?xml version="1.0"?>
<!-- Mistakes that stock starts on. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value> a, b,,c,</value></property>
  <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.a.maximum-capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.b.capacity</name><value>10</value></property>
  <property><name>yarn.scheduler.capacity.root.b.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.b.maximum-capcity</name><value>30</value></property>
  <property><name>yarn.scheduler.capacity.root.b.maximum-capacity</name><value>-1</value></property>
  <property><name>yarn.scheduler.capacity.root.c.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.c.maximum-capacity</name><value>150</value></property>
  <property><name>yarn.scheduler.capacity.root.c.user-limit-factor</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.c.maximum-am-resource-percent</name><value>10</value></property>
  <property><name>yarn.scheduler.capacity.root.gone.capacity</name><value>5</value></property>
</configuration>
