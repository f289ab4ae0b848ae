"""What a model says about the data: each question that a user can ask, short of its layout."""
