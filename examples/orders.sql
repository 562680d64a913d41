-- One table of each kind. Running this again changes nothing.
CREATE DATABASE IF NOT EXISTS shop COMMENT 'Orders and their daily totals';
USE shop;

-- Generic: its schema is kept in flink.* parameters, and only Flink can read it.
CREATE TABLE IF NOT EXISTS orders (
  id        BIGINT,
  customer  STRING,
  amount    DECIMAL(10, 2),
  placed_at TIMESTAMP(3),
  WATERMARK FOR placed_at AS placed_at - INTERVAL '5' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'localhost:9092',
  'format' = 'json'
);

-- Hive-compatible: Hive, Spark and Trino can read it too.
CREATE TABLE IF NOT EXISTS daily_orders (
  customer STRING,
  total    DECIMAL(12, 2) COMMENT 'Sum of the day''s orders',
  dt       STRING
) PARTITIONED BY (dt) WITH (
  'connector' = 'hive',
  'hive.storage.file-format' = 'parquet'
);

SHOW TABLES;
DESCRIBE orders;
