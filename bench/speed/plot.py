"""Perplexity against time, a panel for each race."""

from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

# Okabe and Ito's colours, with a marker of its own for each tool.
STYLES = {
    "redian": ("#d55e00", "o"),
    "tomotopy": ("#0072b2", "s"),
    "MALLET": ("#009e73", "^"),
    "gensim": ("#cc79a7", "D"),
    "Spark": ("#e69f00", "v"),
}


@dataclass(frozen=True)
class Panel:
    mark: float
    # Seconds and perplexity, by tool.
    curves: dict[str, list[tuple[float, float]]]


def draw(panels: dict[str, Panel], path: Path) -> None:
    columns = min(2, len(panels))
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(4.8 * columns, 3 * rows + 0.4), layout="constrained")
    for place, (title, panel) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, place)
        axes.axhline(panel.mark, color="#555555", linestyle="--", linewidth=0.8, label="the mark")
        for tool, curve in panel.curves.items():
            colour, marker = STYLES[tool]
            seconds, perplexities = zip(*curve, strict=True)
            axes.plot(seconds, perplexities, color=colour, marker=marker, markersize=3, label=tool)
        axes.set(title=title, xscale="log", xlabel="seconds of training", ylabel="perplexity")
        axes.set_ylim(panel.mark * 0.97, panel.mark * 1.25)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.spines[["top", "right"]].set_visible(False)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=6, frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "redian"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
