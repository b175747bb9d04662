"""What a panel's state is made of: inputs as plain values, uploaded files, and results that know their sources."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from embeddings.keeping.model import Model

# An answer that takes longer than this shows as under way, and the rest of the page is drawn without it.
PATIENCE = 0.5
_workers = ThreadPoolExecutor(4)


class Pending(Exception):
    """An answer is still being worked out."""


class State:
    """A panel's dataclass. Each visit has one of each."""

    def on_edit(self, name: str) -> None:
        """The visitor has changed this input."""

    def on_model(self, slot: str, model: "Model") -> None:
        """The visitor has trained or opened a model."""


class Upload:
    """Copies of a visitor's files, which go when this does."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="vecinas-")
        self.paths = [Path(self._folder.name, str(number), path.name) for number, path in enumerate(paths)]
        for path, copy in zip(paths, self.paths, strict=True):
            copy.parent.mkdir()
            shutil.copyfile(path, copy)
        self.path = self.paths[0]


class Derived[Result]:
    """A result, kept with what it came from. It is given only to whoever names the same sources, so none is stale.

    Plain values count as the same when equal; models and files only when they are the very same object."""

    def __init__(self) -> None:
        self._kept: tuple[Sequence[object], Future[Result]] = ((object(),), Future())

    def keep(self, result: Result, *sources: object) -> None:
        done: Future[Result] = Future()
        done.set_result(result)
        self._kept = sources, done

    def of(self, *sources: object) -> Result | None:
        kept, future = self._kept
        return (
            future.result()
            if _same(kept, sources) and future.done() and not future.cancelled() and not future.exception()
            else None
        )

    @property
    def last(self) -> Result | None:
        """Whatever its sources were."""
        return self.of(*self._kept[0])

    def forget_failure(self) -> None:
        if self._kept[1].done() and self.last is None:
            self._kept = (object(),), Future()

    def get(self, work: Callable[..., Result], *sources: object, patience: float | None = PATIENCE) -> Result:
        """`work(*sources)`, done once. The latest question wins: an earlier one that has not started never does."""
        kept, future = self._kept
        if not _same(kept, sources):
            future.cancel()
            future = _workers.submit(work, *sources)
            self._kept = sources, future
        if not wait([future], patience).done or future.cancelled():
            raise Pending
        return future.result()


def _same(first: Sequence[object], second: Sequence[object]) -> bool:
    return len(first) == len(second) and all(
        a is b or (isinstance(a, str | int | float | list | dict) and a == b)
        for a, b in zip(first, second, strict=True)
    )
