"""Observing what a call does besides returning: output, files, module state and the process."""
