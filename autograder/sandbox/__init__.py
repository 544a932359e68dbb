"""Runs untrusted code in limited worker processes. Knows nothing of courses or scores."""
