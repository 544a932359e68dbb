"""Trials that spare the wait for a test at scale, where its outcome is beyond doubt."""
