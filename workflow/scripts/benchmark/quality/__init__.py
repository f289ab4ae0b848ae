"""How good the answers are, beside baselines. Each module is one task."""
