"""Rule tables with random weights, small enough to list every possible row."""

from itertools import product
from random import Random

from krimp.model.ruletable import Crosstab, Rule, RuleColumn, RuleColumns, SymbolSet
from krimp.ruleset import RuleSet

ROWS = 60


def random_rules(seed, columns=5):
    """Columns of one to four items, of which some are never empty, with runs of bins and slopes."""
    random = Random(seed)

    def column(number):
        count = random.choice([1, 1, 2, 4])
        return RuleColumn(
            items=tuple(f"{number}{letter}" for letter in "abcd"[:count]),
            supports=(random.choice([10, ROWS // count]),) * count,
            ordered=count if count == 4 else 0,
            bases=tuple(random.gauss(0, 1) for _ in range(count + 1)),
            slope=random.choice([0, random.random()]),
        )

    made = tuple(map(column, range(columns)))

    def symbol_set(number):
        first = random.randint(0, made[number].none)
        return SymbolSet(
            number, first, random.choice([first, random.randint(first, made[number].none)])
        )

    def rule(number):
        earlier = sorted(random.choices(range(number), k=random.choice([1, 1, 2, 3])))
        conditions, counts = tuple(map(symbol_set, earlier)), Crosstab(ROWS, 10, 10, 5)
        return Rule(conditions, symbol_set(number), random.gauss(0, 2), 1.0, counts)

    outcomes = sorted(random.choices(range(1, columns), k=random.randint(0, 4 * columns)))
    return RuleSet(RuleColumns.of(made, ROWS), tuple(map(rule, outcomes)), ROWS, 0.0)


def possible_rows(table):
    choices = ([(), *zip(column.items)] for column in table.columns)
    return [sum(cells, ()) for cells in product(*choices)]
