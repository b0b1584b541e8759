"""Conversions between colour spaces."""
