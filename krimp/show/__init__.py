"""Code tables and scores as text, CSV, `.ct` files, HTML and plots."""
