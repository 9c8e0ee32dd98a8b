<?xml version="1.0"?>
<!-- Every JSON policy and fallback, and queues made two levels deep. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,teams,red</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>1w</value></property>
  <property><name>yarn.scheduler.capacity.root.red.capacity</name><value>1w</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.capacity</name><value>2w</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.auto-queue-creation-v2.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.teams.auto-queue-creation-v2.leaf-template.maximum-capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.queue-mappings-override.enable</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.mapping-rule-format</name><value>json</value></property>
  <property><name>yarn.scheduler.capacity.mapping-rule-json</name><value>{"rules": [
    {"type": "user", "matches": "eve", "policy": "reject"},
    {"type": "user", "matches": "*", "policy": "specified"},
    {"type": "application", "matches": "nightly", "policy": "applicationName", "parentQueue": "teams"},
    {"type": "user", "matches": "ana", "policy": "user", "parentQueue": "root.teams"},
    {"type": "user", "matches": "bo", "policy": "user", "parentQueue": "teams", "create": false, "fallbackResult": "reject"},
    {"type": "group", "matches": "blue", "policy": "primaryGroupUser", "parentQueue": "teams"},
    {"type": "group", "matches": "red", "policy": "secondaryGroup"},
    {"type": "group", "matches": "red", "policy": "primaryGroup", "fallbackResult": "placeDefault"},
    {"type": "user", "matches": "cy", "policy": "setDefaultQueue", "value": "red"},
    {"type": "group", "matches": "eve", "policy": "custom", "customPlacement": "teams.%default"},
    {"type": "user", "matches": "*", "policy": "defaultQueue"}]}</value></property>
</configuration>
