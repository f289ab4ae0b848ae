"""Krimp's candidates: mining them in bulk, and scanning them for the next that pays."""
