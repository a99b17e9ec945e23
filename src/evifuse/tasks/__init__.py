"""Seeded, cached tasks; the workers that run them; and users' own code."""
