"""Plots the benchmark's CSV: gpublas's speed beside each peer's. Usage: plot.py CSV IMAGE [TITLE]"""
import csv
import sys

import matplotlib.pyplot as plt

Times = dict[str, dict[str, float]]  # seconds, by case and then by library
MOST_BARS = 40


def read_times(path: str) -> Times:
    times: Times = {}
    with open(path, newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            times.setdefault(f"{row['precision']} {row['case']}", {})[row["library"]] = float(row["seconds"])
    return times


def ratios_to(peer: str, times: Times) -> dict[str, float]:
    return {case: by[peer] / by["gpublas"] for case, by in times.items() if peer in by}


def plot(times: Times, path: str, title: str) -> None:
    peers = sorted({name for by in times.values() for name in by} - {"gpublas"})
    if not peers:
        sys.exit("plot.py: there is no peer to compare with")
    few = len(times) <= MOST_BARS
    size = (3 + 4 * len(peers), 1.2 + 0.26 * len(times)) if few else (5 * len(peers), 4)
    figure, panels = plt.subplots(1, len(peers), figsize=size, squeeze=False, layout="constrained")
    for peer, panel in zip(peers, panels[0]):
        ratios = ratios_to(peer, times)
        label = f"speed of gpublas, as a multiple of {peer}'s"
        if few:
            panel.bar_label(panel.barh(list(ratios), list(ratios.values())), fmt="%.2f", padding=3)
            panel.axvline(1, color="black", linewidth=1)
            panel.margins(x=0.1, y=0.01)
            panel.invert_yaxis()
            panel.set(xlabel=label)
        else:
            panel.scatter([times[case][peer] * 1e6 for case in ratios], list(ratios.values()), s=10)
            panel.axhline(1, color="black", linewidth=1)
            panel.set(xscale="log", yscale="log", xlabel=f"{peer}'s time in µs", ylabel=label)
    figure.suptitle(title)
    figure.savefig(path)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    plt.rcParams["svg.fonttype"] = "none"
    plot(read_times(sys.argv[1]), sys.argv[2], " ".join(sys.argv[3:]))
