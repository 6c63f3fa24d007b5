"""Rules over a diff and a verdict."""
