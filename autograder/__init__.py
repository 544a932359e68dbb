"""The linlab grader. Every worker imports this file, so it stays empty."""
