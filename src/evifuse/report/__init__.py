"""Tables, figures, verdicts and pages, for any study. Nothing here enters a cache key."""
