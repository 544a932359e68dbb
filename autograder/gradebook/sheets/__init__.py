"""Problem sets in a class: each student's stored variant, and answers from other sheets."""
