"""Real databases, brokers and stores on loopback, which `make servers` installs."""
