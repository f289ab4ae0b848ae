"""How patterns and rules show themselves in Python."""

from typing import Any


class Printing:
    def __repr__(self: Any) -> str:
        from krimp.show.summary import one_line

        return f"<{type(self).__name__} of {one_line(self)}>"

    def __str__(self: Any) -> str:
        from krimp.show.report import Report

        return Report(self, top=10).text()

    def _repr_html_(self: Any) -> str:
        from krimp.show.notebook import to_html
        from krimp.show.report import Report

        return to_html(Report(self, top=20))
