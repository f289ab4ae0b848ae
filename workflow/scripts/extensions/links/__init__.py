"""How often each search finds one link between two columns, against its strength."""
