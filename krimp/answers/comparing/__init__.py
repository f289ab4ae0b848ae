"""What differs between groups of rows."""
