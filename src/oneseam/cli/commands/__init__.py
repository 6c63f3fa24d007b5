"""One module per command. Each imports its workflow only when it runs, to keep start-up short."""
