"""Code tables, scores and comparisons as text, data files, pages and plots."""
