"""Grades problem sets with the engine that grades assignments."""
