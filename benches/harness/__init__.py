"""The benchmark: builds inputs, checks answers, times tuplekit beside its peers, and reports."""
