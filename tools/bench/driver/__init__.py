"""The driver of tools/bench/run."""
