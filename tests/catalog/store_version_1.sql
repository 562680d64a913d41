-- An embedded store of format version 1. Never edit it: every later hivelink must still open it.
PRAGMA application_id = 1213615179;
PRAGMA user_version = 1;
CREATE TABLE databases (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE tables (
  id INTEGER PRIMARY KEY, database TEXT NOT NULL REFERENCES databases, name TEXT NOT NULL, type TEXT NOT NULL,
  constraints TEXT NOT NULL, record TEXT NOT NULL, UNIQUE (database, name));
CREATE TABLE partition_layouts (
  id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE, layout TEXT NOT NULL,
  UNIQUE (table_id, layout));
CREATE TABLE partitions (
  table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE, name TEXT NOT NULL, layout_id INTEGER NOT NULL,
  record TEXT NOT NULL, PRIMARY KEY (table_id, name));
CREATE TABLE column_statistics (
  table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE, partition_name TEXT NOT NULL, record TEXT NOT NULL,
  PRIMARY KEY (table_id, partition_name));
CREATE TABLE functions (
  database TEXT NOT NULL REFERENCES databases, name TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (database, name));
INSERT INTO databases VALUES ('default', '{"name":"default","description":"","location":"","parameters":{},"owner":""}');
INSERT INTO databases VALUES ('shop', '{"name":"shop","description":"","location":"","parameters":{"team":"sales"},"owner":"etl"}');
INSERT INTO tables VALUES (1, 'shop', 'orders', 'MANAGED_TABLE', '{"primary_key":null,"not_null":[]}', '{"database":"shop","name":"orders","type":"MANAGED_TABLE","owner":"etl","create_time":1700000000,"parameters":{"flink.connector":"kafka","flink.schema.0.data-type":"BIGINT NOT NULL","flink.schema.0.name":"id","is_generic":"true","transient_lastDdlTime":"1700000000"},"columns":[],"partition_keys":[],"storage":{"location":"","input_format":"org.apache.hadoop.mapred.TextInputFormat","output_format":"org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat","serde":"org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe","serde_parameters":{"serialization.format":"1"},"bucket_count":-1,"bucket_columns":[],"sort_columns":[],"skewed_columns":[],"skewed_values":[],"stored_as_directories":false},"view_original_text":"","view_expanded_text":""}');
INSERT INTO tables VALUES (2, 'shop', 'recent', 'VIRTUAL_VIEW', '{"primary_key":null,"not_null":[]}', '{"database":"shop","name":"recent","type":"VIRTUAL_VIEW","owner":"etl","create_time":1700000000,"parameters":{"flink.schema.0.data-type":"BIGINT NOT NULL","flink.schema.0.name":"id","is_generic":"true","transient_lastDdlTime":"1700000000"},"columns":[],"partition_keys":[],"storage":{"location":"","input_format":"org.apache.hadoop.mapred.TextInputFormat","output_format":"org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat","serde":"org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe","serde_parameters":{"serialization.format":"1"},"bucket_count":-1,"bucket_columns":[],"sort_columns":[],"skewed_columns":[],"skewed_values":[],"stored_as_directories":false},"view_original_text":"SELECT `id` FROM `orders`","view_expanded_text":"SELECT `id` FROM `hive`.`shop`.`orders`"}');
INSERT INTO tables VALUES (3, 'shop', 'events', 'EXTERNAL_TABLE', '{"primary_key":{"name":"pk","columns":["id"]},"not_null":[{"name":"nn_1","column":"id"}]}', '{"database":"shop","name":"events","type":"EXTERNAL_TABLE","owner":"etl","create_time":1700000000,"parameters":{"EXTERNAL":"TRUE","is_generic":"false","transient_lastDdlTime":"1700000000"},"columns":[{"name":"id","type":"bigint","comment":""},{"name":"price","type":"double","comment":""}],"partition_keys":[{"name":"dt","type":"string","comment":""}],"storage":{"location":"file:/data/events","input_format":"org.apache.hadoop.mapred.TextInputFormat","output_format":"org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat","serde":"org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe","serde_parameters":{"serialization.format":"1"},"bucket_count":4,"bucket_columns":["id"],"sort_columns":[{"name":"id","ascending":false}],"skewed_columns":[],"skewed_values":[],"stored_as_directories":false},"view_original_text":"","view_expanded_text":""}');
INSERT INTO partition_layouts VALUES (1, 3, '{"columns":[{"name":"id","type":"bigint","comment":""},{"name":"price","type":"double","comment":""}],"storage":{"location":"","input_format":"org.apache.hadoop.mapred.TextInputFormat","output_format":"org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat","serde":"org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe","serde_parameters":{"serialization.format":"1"},"bucket_count":4,"bucket_columns":["id"],"sort_columns":[{"name":"id","ascending":false}],"skewed_columns":[],"skewed_values":[],"stored_as_directories":false}}');
INSERT INTO partitions VALUES (3, 'dt=a%2Fb', 1, '{"values":["a/b"],"location":"file:/data/events/dt=a%2Fb","parameters":{}}');
INSERT INTO column_statistics VALUES (3, 'dt=a%2Fb', '{"price":{"kind":"floating","null_count":1,"distinct_count":0,"min":{"floating":"-0.5"},"max":{"floating":"inf"},"max_length":0,"average_length":"0","true_count":0,"false_count":0}}');
INSERT INTO functions VALUES ('shop', 'twice', '{"database":"shop","name":"twice","class_name":"flink:scala:example.Twice","owner":"etl","resources":[{"kind":"jar","uri":"file:///lib/twice.jar"}]}');
