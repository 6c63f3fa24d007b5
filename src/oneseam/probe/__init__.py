"""The guest in the user's process. Standard library and relative imports only; Python 3.9 and up."""
