<?xml version="1.0"?>
<!-- Every kind of legacy rule, and leaves made from a template. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,users,teams</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>20</value></property>
  <property><name>yarn.scheduler.capacity.root.users.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.users.auto-create-child-queue.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.users.leaf-queue-template.capacity</name><value>10</value></property>
  <property><name>yarn.scheduler.capacity.root.users.leaf-queue-template.maximum-capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.users.leaf-queue-template.user-limit-factor</name><value>2</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.capacity</name><value>30</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.queues</name><value>red,blue</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.red.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.blue.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.queue-mappings</name><value>u:ana.lee:users.%user,
    g:red:teams.%primary_group,
    g:blue:root.teams.%secondary_group,
    u : bo : blue,</value></property>
  <property><name>yarn.scheduler.queue-placement-rules</name><value>user-group,app-name</value></property>
  <property><name>yarn.scheduler.queue-placement-rules.app-name</name><value>nightly:red,report:users.%application</value></property>
</configuration>
