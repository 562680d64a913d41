<?xml version="1.0"?>
<!DOCTYPE c [<!ENTITY e "thrift://">]>
<configuration xmlns:xi="u">
  <property><name>hive.metastore.uris</name><value>&e;${a}:9083, &e;[::1]</value></property>
  <property><name>b</name><value>${env.UNSET:-host}</value></property>
  <property><name>hive.metastore.sasl.enabled</name><value>true</value></property>
  <property><name>hadoop.rpc.protection</name><value>privacy,integrity</value></property>
  <property><name>metastore.client.socket.timeout</name><value>20min</value></property>
  <property><name>metastore.connect.retries</name><value>0x10</value></property>
  <property><name>hive.thrift.client.max.message.size</name><value>1gb</value></property>
  <xi:include href='other'/>
  <xi:include href='absent'><xi:fallback><property name='c' value=''/></xi:fallback></xi:include>
</configuration>
