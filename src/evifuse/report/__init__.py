"""Tables, figures and verdicts. Nothing here computes a result or changes a cached one."""
