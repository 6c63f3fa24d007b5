"""From the bytes of one file to its facts, with LibCST. Only the worker processes import this."""
