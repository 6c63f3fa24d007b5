"""Heat from coverage data and hits, and the ranking."""
