-- Run once by hivelink and once by Flink, each in a database of its own. $db is that database, $dir a scratch folder.
-- A statement ends with a semicolon at the end of a line. No connector here is ever started but datagen and filesystem.

ALTER DATABASE $db SET ('tier' = 'gold');

CREATE TABLE every_type (
  c_char CHAR(5), c_varchar VARCHAR(100000), c_string STRING, c_boolean BOOLEAN, c_binary BINARY(3),
  c_varbinary VARBINARY(9), c_bytes BYTES, c_decimal DECIMAL(38, 18), c_tinyint TINYINT, c_smallint SMALLINT,
  c_int INT NOT NULL, c_bigint BIGINT, c_float FLOAT, c_double DOUBLE, c_date DATE, c_time TIME,
  c_timestamp TIMESTAMP(0), c_ltz TIMESTAMP_LTZ(9), c_array ARRAY<INT NOT NULL>, c_multiset MULTISET<STRING>,
  c_map MAP<STRING, ARRAY<DECIMAL(10, 2)>>, c_row ROW<`a b` INT, `select` ROW<Inner_Name STRING>>
) WITH ('connector' = 'blackhole');

CREATE TABLE Clicks (
  UserId BIGINT COMMENT 'who; it''s a key',
  `page url` STRING,
  `订单` STRING COMMENT '订单号',
  amount DECIMAL(10, 2),
  millis BIGINT,
  sent TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',
  `offset` BIGINT METADATA VIRTUAL,
  gross AS amount * 1.19 COMMENT 'with tax',
  host AS UPPER(SUBSTRING(`page url` FROM 1 FOR 8)),
  size_class AS CASE WHEN amount > 100 THEN 'large' ELSE 'small' END,
  seen AS TO_TIMESTAMP_LTZ(millis, 3),
  arrived AS PROCTIME(),
  WATERMARK FOR seen AS seen - INTERVAL '5' SECOND,
  PRIMARY KEY (UserId, `page url`) NOT ENFORCED
) COMMENT 'Clicks, "raw"' WITH (
  'connector' = 'upsert-kafka', 'topic' = 'clicks', 'key.format' = 'json', 'value.format' = 'json',
  'properties.Mixed.Case' = 'a''b\c', 'empty' = ''
);

CREATE TABLE generic_parts (id BIGINT, dt STRING, hr INT, CONSTRAINT by_id PRIMARY KEY (id) NOT ENFORCED)
PARTITIONED BY (dt, hr) WITH ('connector' = 'filesystem', 'path' = 'file://$dir/generic_parts', 'format' = 'json');

CREATE TABLE liked (note STRING) WITH ('topic' = 'liked') LIKE Clicks (OVERWRITING OPTIONS);

CREATE TABLE hive_types (
  c_char CHAR(255), c_varchar VARCHAR(65535), c_string STRING, c_boolean BOOLEAN, c_bytes BYTES,
  c_decimal DECIMAL(38, 18), c_tinyint TINYINT, c_smallint SMALLINT, c_int INT, c_bigint BIGINT, c_float FLOAT,
  c_double DOUBLE, c_date DATE, c_timestamp TIMESTAMP(9), c_array ARRAY<INT>, c_map MAP<STRING, ARRAY<DOUBLE>>,
  c_row ROW<a INT, b ROW<c STRING>>
) COMMENT 'every Hive type' WITH ('connector' = 'hive', 'team' = 'data');

CREATE TABLE measured (
  id BIGINT, ratio DOUBLE, price DECIMAL(10, 2), label STRING, payload BYTES, paid BOOLEAN, born DATE
) WITH ('connector' = 'hive');

CREATE TABLE parts (id BIGINT, region STRING, hr INT) PARTITIONED BY (region, hr)
WITH ('connector' = 'hive', 'sink.partition-commit.policy.kind' = 'metastore');
ALTER TABLE parts ADD PARTITION (region = 'eu', hr = 1) WITH ('loaded' = 'yes') PARTITION (region = 'gone', hr = 2);
ALTER TABLE parts ADD PARTITION (region = '10:30 50% x+y=z', hr = 3) PARTITION (region = 'Upper', hr = -4);
ALTER TABLE parts DROP PARTITION (region = 'gone', hr = 2);

CREATE FUNCTION shout AS 'Shout';
CREATE FUNCTION in_scala AS 'com.example.InScala' LANGUAGE SCALA;
CREATE FUNCTION in_python AS 'package.module.in_python' LANGUAGE PYTHON;
CREATE FUNCTION from_jar AS 'com.example.FromJar' LANGUAGE JAVA USING JAR 'file:///opt/udf/from.jar';
CREATE FUNCTION replaced AS 'com.example.Old';
ALTER FUNCTION replaced AS 'com.example.New' LANGUAGE JAVA;

CREATE TABLE numbers (
  id BIGINT,
  twice AS id * 2,
  word AS CONCAT('n', CAST(id AS STRING))
) WITH ('connector' = 'datagen', 'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '5');

CREATE TABLE landed (id BIGINT, twice BIGINT, word STRING)
WITH ('connector' = 'filesystem', 'path' = 'file://$dir/landed', 'format' = 'csv');

CREATE VIEW projected (n, loud) COMMENT 'renamed columns' AS SELECT id + 10, UPPER(word) FROM numbers;
CREATE VIEW filtered AS SELECT * FROM numbers WHERE id BETWEEN 2 AND 4 AND word <> 'n3';
CREATE VIEW joined AS SELECT a.id, b.word AS half FROM numbers AS a JOIN filtered b ON a.id = b.twice;
CREATE VIEW grouped AS SELECT MOD(id, 2) AS odd, COUNT(*) AS n, SUM(twice) AS total FROM numbers GROUP BY MOD(id, 2);
