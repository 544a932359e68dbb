"""Reads data: the sets that ship with the course, and a user's own click logs."""
