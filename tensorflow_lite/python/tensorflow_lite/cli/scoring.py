"""Runs a model over many files, a few at a time on each thread."""

import math
import threading
import time
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from tensorflow_lite.cli.common import Arrays, Entry
from tensorflow_lite.cli.decoding import Decoder, MissingSettingError
from tensorflow_lite.interpreter import MissingOpsError

Item = tuple[str, ...]
Outcome = list[Arrays] | str  # the outputs of each invocation, or why there are none

_FILES_PER_JOB = 8
_STACKED_ELEMENTS = 1 << 14  # a larger input gains nothing from sharing an invocation
_STATE_OPS = {"VAR_HANDLE", "ASSIGN_VARIABLE"}


class Scorer:
    """Each thread decodes its own files and runs them on its own clone; both release the GIL."""

    def __init__(self, entry: Entry, signature: str | None, decoder: Decoder) -> None:
        self._entry, self._signature, self._decoder = entry, signature, decoder
        self._entries: dict[int, Entry] = {}  # by thread
        self._lock = threading.Lock()
        interpreter = entry.interpreter
        self._has_state = any(
            interpreter._plan_facts(subgraph)[2]
            or _STATE_OPS & {node[0] for node in interpreter._model.nodes(subgraph)}
            for subgraph in range(interpreter.num_subgraphs())
        )
        self._trusts_stacking = False
        tensors = [*entry.inputs.values(), *entry.outputs.values()]
        self._can_stack = (
            not self._has_state
            and all(len(details["shape"]) > 1 and details["shape_signature"][0] == -1 for details in tensors)
            and sum(math.prod(details["shape"].tolist()) for details in entry.inputs.values()) <= _STACKED_ELEMENTS
        )

    def score(self, items: list[Item], workers: int) -> Generator[tuple[Item, Outcome], None, None]:
        """In order. Only a few jobs are ever ahead of the caller, so memory stays flat."""
        size = min(_FILES_PER_JOB, math.ceil(len(items) / workers))
        pending: deque[Future[list[tuple[Item, Outcome]]]] = deque()
        pool = ThreadPoolExecutor(workers)
        try:
            for start in range(0, len(items), size):
                pending.append(pool.submit(self._job, items[start : start + size]))
                if len(pending) > 2 * workers:
                    yield from pending[0].result()
                    pending.popleft()
            while pending:
                yield from pending[0].result()
                pending.popleft()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            # Ctrl-C reaches only this thread, and another may be in a loop that never ends.
            while not all(job.done() for job in pending):
                for entry in list(self._entries.values()):
                    entry.interpreter.cancel()
                time.sleep(0.01)

    def _job(self, items: list[Item]) -> list[tuple[Item, Outcome]]:
        decoded = [self._decode(item) for item in items]
        stacked = self._run_stacked(decoded)
        outcomes = stacked if stacked and self._trusts_stacking else [self._run(feeds) for feeds in decoded]
        # A free first axis may be time, or be averaged over, so files share a run only once that has proved harmless.
        if stacked and outcomes is not stacked:
            if not all(map(_agree, stacked, outcomes)):
                self._can_stack = self._trusts_stacking = False
            elif not all(_agree(outcomes[0], other) for other in outcomes):
                self._trusts_stacking = self._can_stack
        return list(zip(items, outcomes, strict=True))

    def _decode(self, item: Item) -> Outcome:
        try:
            return self._decoder.feeds(item)
        except (MissingSettingError, ImportError):
            raise
        except Exception as error:  # each decoder has exceptions of its own for a bad file
            return str(error) or type(error).__name__

    def _own_entry(self) -> Entry:
        # No file may see the state that another left.
        thread = threading.get_ident()
        if self._has_state or thread not in self._entries:
            with self._lock:
                self._entries[thread] = Entry(self._entry.interpreter.clone(), self._signature)
        return self._entries[thread]

    def _run(self, feeds: Outcome) -> Outcome:
        if isinstance(feeds, str):
            return feeds
        try:
            return list(map(self._own_entry(), feeds))
        except MissingOpsError:
            raise
        except (ValueError, RuntimeError) as error:
            return str(error)

    def _run_stacked(self, decoded: list[Outcome]) -> list[Outcome] | None:
        """All in one invocation, if the model's batch size is free and that works."""
        rows = [feeds[0] for feeds in decoded if not isinstance(feeds, str) and len(feeds) == 1]
        shapes = {tuple(array.shape for array in row.values()) for row in rows}
        if not self._can_stack or len(rows) != len(decoded) or len(shapes) != 1:
            return None
        if any(shape[0] != 1 for shape in shapes.pop()):
            return None
        outcome = self._run([{name: np.concatenate([row[name] for row in rows]) for name in rows[0]}])
        if isinstance(outcome, str) or any(array.shape[:1] != (len(rows),) for array in outcome[0].values()):
            return None
        return [[{name: array[i : i + 1] for name, array in outcome[0].items()}] for i in range(len(rows))]


def _agree(a: Outcome, b: Outcome) -> bool:
    """Whether two single invocations gave the same, but for the rounding of floats."""
    if isinstance(a, str) or isinstance(b, str):
        return False
    return all(
        np.allclose(x, y, 1e-4, 1e-5 * np.abs(y).max(initial=0, where=np.isfinite(y)))
        if x.shape == y.shape and x.dtype.kind == "f"
        else np.array_equal(x, y)
        for x, y in zip(a[0].values(), b[0].values(), strict=True)
    )
