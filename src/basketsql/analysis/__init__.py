"""What can be asked of a result. Each function is given a `Store`."""
