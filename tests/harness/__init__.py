"""What the end-to-end tests stand on: the program, scenario scripts, and independent readers."""
