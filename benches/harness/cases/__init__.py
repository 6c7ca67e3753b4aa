"""The cases. Each is a function from a `Bench` to rows, and is named in `catalogue`."""
