<?xml version="1.0"?>
<!-- Leaves made from a template of absolute amounts. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,users</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>[memory=10240,vcores=10]</value></property>
  <property><name>yarn.scheduler.capacity.root.users.capacity</name><value>[memory=20480,vcores=20]</value></property>
  <property><name>yarn.scheduler.capacity.root.users.maximum-capacity</name><value>[memory=30720,vcores=30]</value></property>
  <property><name>yarn.scheduler.capacity.root.users.auto-create-child-queue.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.users.leaf-queue-template.capacity</name><value>[memory=4096,vcores=4]</value></property>
  <property><name>yarn.scheduler.capacity.root.users.leaf-queue-template.user-limit-factor</name><value>3</value></property>
  <property><name>yarn.scheduler.capacity.queue-mappings</name><value>u:%user:root.users.%user</value></property>
</configuration>
