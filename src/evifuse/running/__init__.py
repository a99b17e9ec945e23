"""The papermill driver: studies, their parameters, and the check of a rerun."""
