"""How often a hidden cell is filled in rightly."""
