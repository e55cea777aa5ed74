"""`inspect`: what a model holds, and whether this build can run it."""

from argparse import Namespace
from collections import Counter
from typing import Any

from tensorflow_lite import _core
from tensorflow_lite.cli.common import Entry, Exit, read_model, show
from tensorflow_lite.interpreter import Interpreter, MissingOpsError


def main(options: Namespace) -> Exit:
    content = read_model(options)
    report = _contents(_core.Model(content, False), options.signature) | {"file_bytes": len(content)}
    report |= {"multiplies": None, "arena_bytes": None, "problem": None}
    outcome = Exit.DONE
    try:
        entry = Entry(Interpreter(model_content=content), options.signature).reshape(options.shape)
        entry(entry.sample())
        report["multiplies"] = sum(step.multiplies for step in entry.interpreter.profile(1, options.signature).steps)
        report["arena_bytes"] = entry.interpreter._plan_facts(entry.subgraph)[1]
    except MissingOpsError as error:
        report["problem"], outcome = str(error), Exit.MISSING_OPS
    except RuntimeError as error:
        report["problem"] = f"a trial run on noise failed, and may need --shape: {error}"
    report["can_run"] = outcome is Exit.DONE
    show(options, report, _lines(report))
    return outcome


def _contents(model: _core.Model, signature: str | None) -> dict[str, Any]:
    """What needs no interpreter, so that it is known even if ops are missing."""
    subgraphs, signatures = model.subgraphs(), model.signatures()
    shown = next((subgraph for key, subgraph, _, _ in signatures if key == signature), 0)
    ops: Counter[str] = Counter()
    constants = {}  # tensors may share one
    for subgraph, (_, _, tensors) in enumerate(subgraphs):
        ops.update(node[0] for node in model.nodes(subgraph))
        for index in range(tensors):
            type_name, _, identity, size = model.storage(index, subgraph)
            constants[identity] = type_name, size
    weights: Counter[str] = Counter()
    for type_name, size in constants.values():
        weights[type_name] += size

    def describe(index: int) -> dict[str, Any]:
        details = model.details(index, shown)
        scale, zero_point = details["quantization"]
        return {
            "name": details["name"],
            "index": index,
            "type": model.storage(index, shown)[0],
            "shape": details["shape_signature"].tolist(),
            "quantization": {"scale": scale, "zero_point": zero_point} if scale else None,
        }

    return {
        "inputs": [describe(index) for index in subgraphs[shown][0]],
        "outputs": [describe(index) for index in subgraphs[shown][1]],
        "signatures": {
            key: {"inputs": sorted(dict(inputs)), "outputs": sorted(dict(outputs))}
            for key, _, inputs, outputs in signatures
        },
        "ops": dict(ops.most_common()),
        "weight_bytes": dict((+weights).most_common()),
    }


def _lines(report: dict[str, Any]) -> list[str]:
    lines = []
    for side in ("inputs", "outputs"):
        lines.append(f"{side.capitalize()}:")
        for tensor in report[side]:
            scale = tensor["quantization"] and ", scale {scale:.6g}, zero point {zero_point}".format(
                **tensor["quantization"]
            )
            lines.append(f"  {tensor['name']}: {tensor['type']}{tensor['shape']}{scale or ''}")
    for key, sides in report["signatures"].items():
        lines.append(f"Signature: {key}({', '.join(sides['inputs'])}) -> {', '.join(sides['outputs'])}")
    lines.append("Ops: " + ", ".join(f"{count} {op}" for op, count in report["ops"].items()))
    weights = ", ".join(f"{size:,} B of {name}" for name, size in report["weight_bytes"].items())
    lines.append(f"Weights: {weights or 'none'}, in a file of {report['file_bytes']:,} B")
    if report["arena_bytes"] is not None:
        lines.append(f"One run: {report['multiplies']:,} multiplies, in an arena of {report['arena_bytes']:,} B")
    verdict = "This build has all its ops" if report["can_run"] else "This build cannot run it"
    return [*lines, f"{verdict}: {report['problem']}" if report["problem"] else f"{verdict}."]
