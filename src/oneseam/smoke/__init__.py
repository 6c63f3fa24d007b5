"""Runs a command with the probe inside and collects what it wrote."""
