-- Run by Hive itself, over the tables of hive_dialect.sql.

CREATE VIEW by_hive (n COMMENT 'renamed', loud) COMMENT 'written by Hive' AS
SELECT wide_id, upper(note) FROM reshaped WHERE wide_id > 1;

CREATE VIEW exploded AS SELECT id, tag FROM plain LATERAL VIEW explode(tags) each_tag AS tag;
