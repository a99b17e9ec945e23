"""Timings beside the fastest peers. Run them with ``python -m benchmarks``."""
