"""The commands that print problem sets."""
