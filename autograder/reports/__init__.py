"""Shows results to people. It reads results, and nothing else of grading."""
