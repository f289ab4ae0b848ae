"""What things cost. Both codes use the same table and the same covers."""
