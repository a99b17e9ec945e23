"""The experiments: parameters in, a tidy DataFrame out."""
