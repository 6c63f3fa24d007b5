"""The plan's model, and its text, Markdown and HTML."""
