<?xml version="1.0"?>
<!-- Absolute amounts with units and a third resource, asking for more than there is. -->
<configuration>
  <property><name>yarn.resource-types</name><value>yarn.io/gpu</value></property>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,ml</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>[memory=20Gi,vcores=10,yarn.io/gpu=0]</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.capacity</name><value>[memory=61440,vcores=20,yarn.io/gpu=8]</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.maximum-capacity</name><value>[memory=61440,vcores=24,yarn.io/gpu=16]</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.user-limit-factor</name><value>-1</value></property>
</configuration>
