"""How well the talk's noise test finds planted random rows."""
