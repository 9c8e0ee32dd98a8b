<?xml version="1.0"?>
<!-- ACLs that are inherited, a stopped branch, and two queues with one short name. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>prod,dev,old</value></property>
  <property><name>yarn.scheduler.capacity.root.acl_submit_applications</name><value> </value></property>
  <property><name>yarn.scheduler.capacity.root.acl_administer_queue</name><value> ops</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.capacity</name><value>60</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.queues</name><value>etl,batch</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.acl_submit_applications</name><value>ana</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.etl.capacity</name><value>66.7</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.etl.acl_submit_applications</name><value> loaders</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.etl.user-limit-factor</name><value>1.5</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.batch.capacity</name><value>33.3</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.batch.maximum-capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.batch.user-limit-factor</name><value>-1</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.batch.max-parallel-apps</name><value>3</value></property>
  <property><name>yarn.scheduler.capacity.root.dev.capacity</name><value>30</value></property>
  <property><name>yarn.scheduler.capacity.root.dev.maximum-capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.dev.queues</name><value>batch</value></property>
  <property><name>yarn.scheduler.capacity.root.dev.batch.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.dev.batch.acl_submit_applications</name><value>*</value></property>
  <property><name>yarn.scheduler.capacity.root.dev.batch.user-limit-factor</name><value>4</value></property>
  <property><name>yarn.scheduler.capacity.root.dev.batch.user-settings.stranger.weight</name><value>0.5</value></property>
  <property><name>yarn.scheduler.capacity.root.old.capacity</name><value>10</value></property>
  <property><name>yarn.scheduler.capacity.root.old.state</name><value>stopped</value></property>
  <property><name>yarn.scheduler.capacity.root.old.queues</name><value>reports</value></property>
  <property><name>yarn.scheduler.capacity.root.old.reports.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.queue-mappings</name><value>g:loaders:etl,u:ana:prod.batch</value></property>
</configuration>
