"""The inputs, each a function that builds its file or folder on first use and returns the path."""
