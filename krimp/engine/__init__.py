"""The compiled cover engines. Items are ranks here."""
