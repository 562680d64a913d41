-- The tables that changes.sql alters.

CREATE TABLE events (
  id BIGINT NOT NULL, kind STRING, note STRING, doomed INT, at_time TIMESTAMP(3), label AS LOWER(kind),
  WATERMARK FOR at_time AS at_time
) COMMENT 'kept' WITH ('connector' = 'kafka', 'topic' = 'events', 'format' = 'json', 'obsolete' = 'yes');

CREATE TABLE old_name (id INT, CONSTRAINT old_key PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'blackhole');

CREATE TABLE facts (id INT, note STRING) WITH ('connector' = 'hive', 'team' = 'data');
