"""The launcher of real metastores, databases, Flink and Spark."""
