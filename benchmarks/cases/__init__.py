"""Each case has ``data``, ``ours`` and ``peers``, which import late, in their own environment."""
