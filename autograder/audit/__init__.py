"""Proves an assignment's tests strong and fair, by grading answers whose due is known."""
