"""How often a row's class is predicted rightly."""
