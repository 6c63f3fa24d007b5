"""The tape's file format, comparison and drift."""
