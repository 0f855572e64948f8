"""What `load` takes, as files. A frame is saved first, so that a retry sends the same bytes."""

import glob
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import pyarrow as pa

from varve.errors import Refusal, usage


class Frame(Protocol):
    """pandas, polars, pyarrow, DuckDB and others offer their rows this way."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


FilePath = str | os.PathLike[str]
Data = FilePath | Sequence[FilePath] | Frame


@dataclass(frozen=True)
class Inputs:
    """Files, folders and globs, by the names that history will show, relative to `folder`."""

    folder: Path
    names: list[str]

    def files(self) -> list[str]:
        """Each file, found by the rules of `varve load`."""
        return [file for name in self.names for file in self._files_at(name)]

    def _files_at(self, name: str) -> list[str]:
        matches = [name]
        if not (self.folder / name).exists():
            found = glob.glob(name, root_dir=self.folder)
            matches = [match for match in found if _is_hidden(name) or not _is_hidden(match)]
        files = sorted(file for match in matches for file in self._files_below(Path(match)))
        if not files:
            raise Refusal("file_not_found", f"There is no file at {name}.", "Check the path.")
        return [str(file) for file in files]

    def _files_below(self, name: Path) -> Iterator[Path]:
        path = self.folder / name
        if not path.is_dir():
            yield name
            return
        if (path / "_delta_log").exists():
            message = f"{name} is a Delta table, whose files also hold rows that were deleted."
            raise Refusal("delta_table", message, "Bring it in with `varve adopt`.")
        for entry in path.iterdir():
            if not _is_hidden(entry.name) and not (entry.is_symlink() and entry.is_dir()):
                yield from self._files_below(name / entry.name)


def _is_hidden(path: str) -> bool:
    name = Path(path).name
    return name.startswith((".", "_", "~$")) or name in ("Thumbs.db", "desktop.ini")


@contextmanager
def gathered(data: Data) -> Iterator[Inputs]:
    if isinstance(data, str | os.PathLike):
        yield Inputs(Path(), [os.fspath(data)])
    elif hasattr(data, "__arrow_c_stream__"):
        with tempfile.TemporaryDirectory(prefix="varve-") as folder:
            name = f"{type(data).__name__}.arrow"
            _save(data, Path(folder, name))
            yield Inputs(Path(folder), [name])
    elif isinstance(data, Sequence) and all(isinstance(path, str | os.PathLike) for path in data):
        if not data:
            raise usage("The list of files is empty.", "Give at least one.")
        yield Inputs(Path(), [os.fspath(path) for path in data])
    else:
        raise usage(
            f"A load cannot take this {type(data).__name__}.",
            "Give a path, a list of paths, or pandas, polars or Arrow data.",
        )


def _save(frame: Any, path: Path) -> None:
    pandas = sys.modules.get("pandas")
    try:
        if pandas and isinstance(frame, pandas.DataFrame):
            named = [name for name in frame.index.names if name is not None]
            flat = frame.reset_index(named) if named else frame
            frame = pa.Table.from_pandas(flat, preserve_index=False)
        batches = pa.RecordBatchReader.from_stream(frame)
    except (ValueError, TypeError, OverflowError, NotImplementedError) as error:
        message = f"The frame has no form in Arrow: {error}"
        raise usage(message, "Give each column one name and one type.") from error
    with pa.ipc.new_stream(str(path), batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
