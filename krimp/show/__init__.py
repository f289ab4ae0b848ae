"""What was found, as text, data files, pages and pictures. Each question has a `layout.Answer`."""
