"""What ``evifuse compare`` runs on a user's own data."""

from evifuse.running.study import Part, Study

PART = Part("Your own data", (Study("your_data", seconds=20, has_claims=False),))
