-- In the Hive dialect, which Flink reads with its Hive connector's parser.

CREATE TABLE plain (id INT COMMENT 'key', tags ARRAY<STRING>, point STRUCT<x:DOUBLE, y:DOUBLE>, seen TIMESTAMP)
COMMENT 'text files' TBLPROPERTIES ('team' = 'data');

CREATE EXTERNAL TABLE delimited (id BIGINT, attributes MAP<STRING, STRING>)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' ESCAPED BY '\\' COLLECTION ITEMS TERMINATED BY ','
MAP KEYS TERMINATED BY '\003' LINES TERMINATED BY '\n' NULL DEFINED AS 'none'
STORED AS TEXTFILE LOCATION 'file:$dir/delimited';

CREATE TABLE with_serde (a STRING, b STRING)
ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ('field.delim' = '|')
STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat'
OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat';

CREATE TABLE as_orc (id INT, price DECIMAL(10, 2)) PARTITIONED BY (dt STRING, hr INT) STORED AS ORC;
CREATE TABLE as_parquet (id INT, code CHAR(3), name VARCHAR(20)) STORED AS PARQUET;
CREATE TABLE as_sequencefile (id INT) STORED AS SEQUENCEFILE;
CREATE TABLE as_rcfile (id INT) STORED AS RCFILE;

ALTER TABLE as_orc ADD PARTITION (dt = '2024-01-01', hr = 1)
PARTITION (dt = '2024-01-02', hr = 2) LOCATION 'file:$dir/elsewhere';

CREATE TABLE reshaped (id INT, note STRING);
ALTER TABLE reshaped ADD COLUMNS (extra DOUBLE COMMENT 'added');
ALTER TABLE reshaped CHANGE COLUMN id wide_id BIGINT COMMENT 'widened';
ALTER TABLE reshaped SET TBLPROPERTIES ('team' = 'platform');
ALTER TABLE reshaped SET SERDEPROPERTIES ('field.delim' = ',');
