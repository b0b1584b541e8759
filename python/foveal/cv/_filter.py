"""Filters and pyramids."""
