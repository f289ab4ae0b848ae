"""The model that every pattern must beat: independent columns."""

import krimp
from krimp import CodeTable, Database


def independent_table(database: Database) -> CodeTable:
    """The evidence code with no pattern. A candidate that every row holds gains nothing."""
    return krimp.compress(
        database, min_support=len(database), candidates="closed", objective="evidence"
    )
