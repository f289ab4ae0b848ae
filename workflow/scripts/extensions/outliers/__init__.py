"""How well known outliers are ranked above the other rows."""
