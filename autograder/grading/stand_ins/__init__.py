"""The reference stands in for the exercises that another one calls, for follow-through credit."""
