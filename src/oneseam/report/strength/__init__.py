"""Small faults in a target, a throwaway copy to run them in, and what became of each."""
