"""What changed when."""
