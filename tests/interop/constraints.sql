-- Hive 3.1 and later: these tables have NOT NULL columns. A constraint's name is unique in the whole metastore.

CREATE TABLE keyed (
  a BIGINT, b STRING, required INT NOT NULL, optional INT,
  CONSTRAINT pk_$db PRIMARY KEY (b, a) NOT ENFORCED
) WITH ('connector' = 'hive');

CREATE TABLE required_only (id BIGINT NOT NULL, note STRING) WITH ('connector' = 'hive');
