"""What the figures share: their look, and panels of bars."""
