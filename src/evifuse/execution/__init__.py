"""Seeds, the task cache, workers, and the driver that runs the notebooks."""
