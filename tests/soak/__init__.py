"""Two nodes under load and under faults, checked against the model. `make soak` runs it."""
