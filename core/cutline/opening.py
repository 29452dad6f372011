"""What the dashboard opens on."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from cutline.errors import Doubt
from cutline.reading.layout import Layout
from cutline.reading.parts import read_alike
from cutline.reading.scored import read_scored
from cutline.reading.table import Table
from cutline.settings import Settings
from cutline.study import Study
from cutline.views.view import View


@dataclass(frozen=True, eq=False)
class Opening:
    """A table, and whatever is known about it beforehand. `about` is a sample's description."""

    table: Table
    layout: Layout = field(default_factory=Layout)
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    test_table: Table | None = None
    about: str = ""

    @cached_property
    def study(self) -> Study:
        """Raises if the table, the settings and the view do not fit together."""
        scored = read_scored(self.table, self.layout, propose=True)
        second = read_alike(self.test_table, scored.layout)
        return self.view.checked(Study(scored, self.settings, second))

    def check(self) -> None:
        """Refuse bad input now. What is merely in doubt, the dashboard asks about."""
        with suppress(Doubt):
            _ = self.study


OPENING: list[Opening] = []
"""The file that `cutline open` was given. It passes in memory: no page can name a path."""
