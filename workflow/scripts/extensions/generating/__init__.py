"""How well gradient boosting tells made-up rows from real ones."""
