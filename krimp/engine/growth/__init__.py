"""Candidates that are made from the table as it grows, on either engine."""
