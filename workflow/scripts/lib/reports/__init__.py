"""The Markdown reports: their templates, and what renders them."""
