"""How much evidence is enough, wherever the reader has to guess."""

# Fewer rows than this may have any shape by chance.
ENOUGH_ROWS = 6
# With fewer rows than this, values may all differ by chance.
MANY_ROWS = 20
# A glance at a column, or across the columns, takes in this many.
GLANCE = 100
# Shares of the rows or of the values. Real files have typing errors, so no sign asks for all.
A_FEW = 0.1
CLEAR_MAJORITY = 0.6
MOST = 0.8
NEARLY_ALL = 0.9
ALL_BUT_A_FEW = 0.95
# Values hardly repeat if there are this many different ones for each cell.
HARDLY_REPEAT = 0.7
# With more distinct numbers than this in its first rows, a column is kept as numbers, not as texts.
MANY_NUMBERS = 100
# From here on a float may lose digits, so such a number stays a text.
LONG_NUMBER = 1e15
