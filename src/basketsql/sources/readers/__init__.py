"""A reader for each kind of source. Each makes a `Part`."""
