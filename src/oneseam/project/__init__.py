"""The root, settings, source files, git, target names and errors."""
