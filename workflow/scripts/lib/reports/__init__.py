"""What fills in the templates of the Markdown reports."""
