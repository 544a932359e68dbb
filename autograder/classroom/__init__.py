"""Many submissions: finding them, grading them on all cores, and keeping the results."""
