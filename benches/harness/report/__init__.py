"""Shows results: a table for the terminal, and a table and a chart for the docs."""
