ALTER TABLE events ADD (source STRING COMMENT 'added' AFTER id, next_id AS id + 1);
ALTER TABLE events ADD PRIMARY KEY (id) NOT ENFORCED;
ALTER TABLE events DROP doomed;
ALTER TABLE events RENAME note TO remark;
ALTER TABLE events MODIFY WATERMARK FOR at_time AS at_time - INTERVAL '1' MINUTE;
ALTER TABLE events SET ('format' = 'csv', 'scan.startup.mode' = 'earliest-offset');
ALTER TABLE events RESET ('obsolete');

ALTER TABLE old_name DROP PRIMARY KEY;
ALTER TABLE old_name RENAME TO new_name;

ALTER TABLE facts SET ('team' = 'platform', 'retention' = '30d');
