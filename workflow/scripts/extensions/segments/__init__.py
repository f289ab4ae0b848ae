"""Whether segments give back kinds of rows that are known, beside k-modes."""
