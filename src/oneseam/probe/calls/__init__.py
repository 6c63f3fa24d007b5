"""Following the target's calls from entry to exit."""
