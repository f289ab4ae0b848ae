"""The search for rules. Each column is a small sparse regression on the columns before it."""
