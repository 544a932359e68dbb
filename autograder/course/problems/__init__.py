"""Problem sets: derivations, and calculations in which each student has their own numbers."""
