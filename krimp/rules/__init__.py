"""The rule code: finding the rules of a database, and the chances that they give its rows."""
