"""The worker's side of follow-through, in which the grader answers for some functions."""
