"""The results as a Markdown table and as an SVG chart."""

import math
from html import escape
from statistics import geometric_mean, median

from tools.benchmark.measure import Figures
from tools.benchmark.runtimes import LITERT, OPENVINO, OURS

Results = dict[str, dict[str, Figures]]

_ROW, _LABELS, _PLOT, _MARGIN = 16, 300, 440, 36


def _ratios(results: Results, peer: str, figure: str) -> dict[str, float]:
    """The peer's figure over ours, for each model that has both."""
    return {
        model: getattr(row[peer], figure) / getattr(row[OURS], figure)
        for model, row in results.items()
        if peer in row and getattr(row[OURS], figure)
    }


def table_head(runtimes: list[str], memory: bool) -> str:
    columns = ["Ours, ms", *(title for peer in runtimes[1:] for title in (f"{peer}, ms", "Speed-up"))]
    columns += ["First result, ms", f"{LITERT}, ms", *(["Memory, MB", f"{LITERT}, MB"] if memory else [])]
    return f"| Model | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}"


def table_row(model: str, row: dict[str, Figures], runtimes: list[str]) -> str:
    def milliseconds(seconds: float) -> str:
        return f"{seconds * 1e3:.{max(0, -1 - math.floor(math.log10(seconds)))}f}"

    cells = [model, milliseconds(row[OURS].latency)]
    for peer in map(row.get, runtimes[1:]):
        cells += [milliseconds(peer.latency), f"{peer.latency / row[OURS].latency:.2f}x"] if peer else ["-", "-"]
    cells += [milliseconds(row[side].first_result) for side in (OURS, LITERT)]
    cells += [f"{size / 1e6:.1f}" for side in (OURS, LITERT) if (size := row[side].memory) is not None]
    return f"| {' | '.join(cells)} |"


def summary(results: Results) -> str:
    lines = []
    for peer in (LITERT, OPENVINO):
        for figure, title in [("latency", "Speed"), ("first_result", "First result"), ("memory", "Memory saved")]:
            if ratios := _ratios(results, peer, figure):
                worst = min(ratios, key=ratios.__getitem__)
                lines.append(
                    f"- {title} against {peer}, {len(ratios)} models: "
                    f"geometric mean {geometric_mean(ratios.values()):.2f}x, "
                    f"median {median(ratios.values()):.2f}x, least {ratios[worst]:.2f}x ({worst})."
                )
    return "\n".join(lines)


def chart(results: Results, threads: int) -> str:
    """A bar for each model, from LiteRT's speed to ours on a logarithmic axis."""
    ratios = sorted(_ratios(results, LITERT, "latency").items(), key=lambda item: -item[1])
    low, high = min(0, math.floor(math.log2(ratios[-1][1]))), max(1, math.ceil(math.log2(ratios[0][1])))
    width, bottom = _LABELS + _PLOT + 2 * _MARGIN, _MARGIN + _ROW * len(ratios)

    def x(ratio: float) -> float:
        return round(_LABELS + _PLOT * (math.log2(ratio) - low) / (high - low), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + _MARGIN}" width="{width}" '
        'font-family="sans-serif" font-size="11"><rect width="100%" height="100%" fill="white"/>',
        f'<text x="{_LABELS}" y="20" font-size="14">Times as fast as {LITERT}, on {threads} thread(s)</text>',
    ]
    for tick in (2.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{x(tick)} {_MARGIN}V{bottom}" stroke="{"#333" if tick == 1 else "#ddd"}"/>')
        parts.append(f'<text x="{x(tick)}" y="{bottom + 16}" text-anchor="middle">{tick:g}x</text>')
    for position, (model, ratio) in enumerate(ratios):
        y = _MARGIN + _ROW * position + _ROW // 2
        colour = "#2a6fb0" if ratio >= 1 else "#c0392b"
        parts.append(f'<text x="{_LABELS - 6}" y="{y + 4}" text-anchor="end">{escape(model)}</text>')
        parts.append(f'<path d="M{x(1)} {y}H{x(ratio)}" stroke="{colour}" stroke-width="{_ROW - 5}"/>')
        parts.append(f'<text x="{x(max(ratio, 1)) + 4}" y="{y + 4}">{ratio:.2f}x</text>')
    return "\n".join([*parts, "</svg>\n"])
