"""Which files of a folder are its data, and what is wrong if they do not belong together."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cutline.errors import InputError, listed, quoted
from cutline.reading.paths import everything_named, files_named, folder_of

_TABLES = {"a Delta": "_delta_log", "an Iceberg": "metadata/*.metadata.json*", "a Hudi": ".hoodie"}


@dataclass(frozen=True)
class Folder:
    """`paths` are found here, so that DuckDB is never handed something that it takes for a URL."""

    root: Path
    paths: Sequence[Path]
    others: Sequence[Path]
    is_one_file: bool

    @classmethod
    def named(cls, name: str) -> "Folder":
        root, found = folder_of(name), files_named(name)
        paths = list({path.resolve(): path for path in found if path.stat().st_size}.values())
        if not (is_one_file := found == [Path(name).absolute()]):
            _refuse_tables({root, *(above for path in found for above in path.parents)})
        if not paths:
            raise InputError(f"No Parquet or CSV file with data matches {quoted(name, 200)}.")
        return cls(root, paths, sorted({*everything_named(name)} - {*paths}), is_one_file)

    def names(self, paths: Iterable[Path]) -> str:
        return listed((quoted(path.relative_to(self.root), 100) for path in paths), 5)

    @property
    def notes(self) -> list[str]:
        if self.is_one_file:
            return []
        count = len(self.paths)
        read = f"Read {count:,} file{'s' * (count > 1)}: {self.names(self.paths)}."
        return [read + f" Passed over: {self.names(self.others)}." * bool(self.others)]

    def partitions(self, path: Path) -> tuple[str, ...]:
        """The columns that the folders around a file name, as in `label=1`."""
        return _keys(path.relative_to(self.root).parts[:-1])

    @property
    def keys_above(self) -> tuple[str, ...]:
        return _keys(self.root.parts)


def _keys(folders: Iterable[str]) -> tuple[str, ...]:
    return tuple(name.partition("=")[0] for name in folders if "=" in name[1:])


def _refuse_tables(folders: Iterable[Path]) -> None:
    for folder in sorted(folders):
        for kind, log in _TABLES.items():
            if any(folder.glob(log)):
                raise InputError(
                    f"{quoted(folder, 200)} is {kind} table, whose files also hold rows that were "
                    "deleted or replaced. Export it as Parquet, or open it in Spark or DuckDB and "
                    "give that to cutline.Lake."
                )


def shared_names(headers: Sequence[Sequence[str]]) -> Mapping[str, str]:
    """One spelling for each column of several files. Case counts only if a file has both."""
    ways: dict[str, dict[str, None]] = defaultdict(dict)
    for header in (header for own in headers for header in own):
        ways[header.casefold()][header] = None
    return {
        header: header if any(len(alike.keys() & own) > 1 for own in headers) else next(iter(alike))
        for alike in ways.values()
        for header in alike
    }
