"""What kinds of rows there are."""
