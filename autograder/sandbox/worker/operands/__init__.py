"""Describes the operation in the student's code that raised an error, and its operands."""
