"""`check`: compares a model's results with LiteRT's, and finds the first tensor that departs."""

import contextlib
import itertools
import warnings
from argparse import Namespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tensorflow_lite._extras import require
from tensorflow_lite.cli.common import Arrays, Entry, Exit, delegates, read_model, show
from tensorflow_lite.interpreter import Interpreter

_CALLS = 3  # in a row, so that state is compared too
_FLOAT_FLOOR = 1e-3  # of a tensor's largest magnitude
_KERNELS = ("AUTO", "BUILTIN_WITHOUT_DEFAULT_DELEGATES", "BUILTIN_REF")


def main(options: Namespace) -> Exit:
    litert = require("ai_edge_litert.interpreter", "ai-edge-litert", "check")
    if litert.Interpreter is Interpreter:
        raise ImportError("ai_edge_litert forwards to this package here: pip install --force-reinstall ai-edge-litert")
    content = read_model(options)

    def start(feeds: list[Arrays], **settings: Any) -> list[tuple[Entry, list[Arrays]]]:
        """Our interpreter and its results, then each of LiteRT's kernel sets that can run the model."""
        own = {"num_threads": options.threads, "experimental_delegates": delegates(options)}
        ours = Entry(Interpreter(model_content=content, **own, **settings), options.signature)
        runs = [(ours, [ours(feed) for feed in feeds])]
        for kernels in _KERNELS:
            with contextlib.suppress(RuntimeError, ValueError), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                resolver = litert.OpResolverType[kernels]
                peer = litert.Interpreter(model_content=content, experimental_op_resolver_type=resolver, **settings)
                entry = Entry(peer, options.signature)
                runs.append((entry, [entry(feed) for feed in feeds]))
        if len(runs) == 1:
            raise RuntimeError("LiteRT cannot run this model")
        return runs

    model = Entry(Interpreter(model_content=content), options.signature).reshape(options.shape)
    feeds = [model.sample(seed) for seed in range(_CALLS)]
    histories = [results for _, results in start(feeds)]
    outputs = [
        {"name": name, **_compare(*(np.concatenate([np.ravel(call[name]) for call in calls]) for calls in histories))}
        for name in model.outputs
    ]
    matches = all(output["matches"] for output in outputs)
    departure = None
    if not matches:
        departure = _first_departure([entry for entry, _ in start(feeds, experimental_preserve_all_tensors=True)])
    lines = [_describe(output) for output in outputs]
    if departure:
        lines.append(f"First to depart: tensor {departure['index']}, from {departure['op']}. {_describe(departure)}")
    lines.append("The results match LiteRT's." if matches else "The results differ from LiteRT's.")
    show(options, {"matches": matches, "outputs": outputs, "first_departure": departure}, lines)
    return Exit.DONE if matches else Exit.FAILED


def _distance(a: NDArray[Any], b: NDArray[Any]) -> float:
    if a.shape != b.shape or a.dtype.kind not in "iufc":
        return 0.0 if np.array_equal(a, b) else np.inf
    differs = (a != b) & ((a == a) | (b == b))
    gaps = np.abs(a[differs].astype(np.result_type(a, np.float64)) - b[differs])
    return float(np.where(np.isnan(gaps), np.inf, gaps).max(initial=0))


def _compare(ours: NDArray[Any], *theirs: NDArray[Any]) -> dict[str, Any]:
    """Allows twice the spread among LiteRT's own kernels, and always a rounding's worth."""
    spreads = [_distance(a, b) for a, b in itertools.combinations(theirs, 2)]
    if ours.dtype.kind in "fc":
        floor = _FLOAT_FLOOR * float(np.abs(theirs[0][np.isfinite(theirs[0])]).max(initial=0))
    else:
        floor = float(ours.dtype.kind in "iu" and ours.dtype.itemsize <= 2)
    allowed = max([floor, *(2 * spread for spread in spreads if spread < np.inf)])
    difference = min(_distance(ours, answer) for answer in theirs)
    shown = difference if difference < np.inf else None
    return {"matches": difference <= allowed, "difference": shown, "allowed": allowed}


def _first_departure(entries: list[Entry]) -> dict[str, Any] | None:
    ours, subgraph = entries[0].interpreter, entries[0].subgraph
    for op, _, outputs in ours._model.nodes(subgraph):
        for index in outputs.tolist():
            values = []
            for entry in entries:
                with contextlib.suppress(ValueError):  # a handle, or absorbed by LiteRT's delegate
                    values.append(np.asarray(entry.interpreter.get_tensor(index, subgraph)))
                if not values:
                    break
            if len(values) > 1 and not (result := _compare(*values))["matches"]:
                return {"name": ours._details(index, subgraph)["name"], "index": index, "op": op, **result}
    return None


def _describe(result: dict[str, Any]) -> str:
    if result["difference"] is None:
        return f"{result['name']}: differs in shape, text or finiteness"
    return f"{result['name']}: differs by at most {result['difference']:.3g}; {result['allowed']:.3g} is allowed"
