<?xml version="1.0" encoding="UTF-8"?>
<!--
  A starting point for a cluster that has no queues yet. If you have a capacity-scheduler.xml,
  keep it. docs/configuration.md lists every key.

  After an edit:  yarn jar rebound-scheduler.jar check capacity-scheduler.xml
                  yarn rmadmin -refreshQueues
-->
<configuration>

  <!-- An application that names no queue goes to "default". -->
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>default,production</value>
  </property>

  <!-- Guarantees, in percent of the parent. Siblings add up to 100, and lend what they leave idle. -->
  <property>
    <name>yarn.scheduler.capacity.root.default.capacity</name>
    <value>40</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.production.capacity</name>
    <value>60</value>
  </property>

  <!-- No cap on one user. Without this, a user stops at the queue's guarantee on an idle cluster. -->
  <property>
    <name>yarn.scheduler.capacity.user-limit-factor</name>
    <value>-1</value>
  </property>

  <!-- Users who ask at the same time share a queue, with at least a quarter for each of four. -->
  <property>
    <name>yarn.scheduler.capacity.minimum-user-limit-percent</name>
    <value>25</value>
  </property>

  <!-- The part of a queue that ApplicationMasters may hold. A fraction, despite its name. -->
  <property>
    <name>yarn.scheduler.capacity.maximum-am-resource-percent</name>
    <value>0.25</value>
  </property>

</configuration>
