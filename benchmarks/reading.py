"""Large files through `descent-lab fit`, against pandas.read_csv and lstsq, each as a whole process.

Run with `python -m benchmarks.reading`. Peak memory comes from wait4, so this needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import best_times, duration, print_table

COMMAND = str(Path(sys.executable).with_name("descent-lab"))
BASELINE = """
import sys, numpy as np, pandas as pd
table = pd.read_csv(sys.argv[1], {options})
values = ({numbers}).to_numpy(float)
print(np.linalg.lstsq(np.c_[np.ones(len(values)), values[:, :-1]], values[:, -1])[0])
"""
_DIFFERENT_ROWS = 100_000  # Spelling out a million would take longer than all the timing.
COERCED = "table.apply(pd.to_numeric, errors='coerce').dropna()"


@dataclass(frozen=True)
class Form:
    """A way to write a row, and what pandas must be told to read it."""

    line: Callable[[int, list[float]], str]
    options: str = ""
    numbers: str = "table"
    header: str = "a,b,c,d,e,y"
    footer: str = ""


def plain(row: int, values: list[float]) -> str:
    return ",".join(f"{value:.6f}" for value in values)


def with_bad_cells(row: int, values: list[float]) -> str:
    return plain(row, values) + ("?" if row % 10_000 == 77 else "")


FORMS = {
    "clean": Form(plain),
    "17 digits": Form(lambda _, values: ",".join(map(repr, values))),
    "decimal commas": Form(
        lambda row, values: plain(row, values).translate({ord(","): ";", ord("."): ","}),
        "sep=';', decimal=','",
        header="a;b;c;d;e;y",
    ),
    "title, bad cells, total": Form(
        with_bad_cells, "skiprows=1, low_memory=False", COERCED, "Report\na,b,c,d,e,y", "Total,1,2,3,4,5\n"
    ),
    "runs of spaces": Form(
        lambda _, values: "".join(f"{value:16.7e}" for value in values), r"sep=r'\s+'", header="a b c d e y"
    ),
    "dates and text": Form(
        lambda row, values: f"{row % 28 + 1}/{row % 12 + 1}/2024,town {row % 50},{plain(row, values[2:])}",
        "parse_dates=['a'], date_format='%d/%m/%Y'",
        "table.select_dtypes('number')",
    ),
    "units": Form(
        lambda row, values: plain(row, values) + " kg",
        numbers="table.assign(y=table.y.str.removesuffix(' kg').astype(float))",
    ),
    "money": Form(
        lambda row, values: f'{plain(row, values[:5])},"${abs(values[5]):,.2f}"',
        numbers="table.assign(y=table.y.str.replace('[$,]', '', regex=True).astype(float))",
    ),
}


def write(path: Path, name: str, rows: int) -> None:
    random, form = np.random.default_rng(0), FORMS[name]
    X = 100 * random.normal(size=(_DIFFERENT_ROWS, 5))
    values = np.c_[X, X @ [1, 2, 3, 4, 5] + random.normal(size=len(X))]
    lines = [form.line(row, cells) + "\n" for row, cells in enumerate(values.tolist())]
    with path.open("w") as file:
        print(form.header, file=file)
        file.writelines(lines[row] for row in random.integers(len(lines), size=rows).tolist())
        file.write(form.footer)


class Process:
    """A command to time, which remembers its peak memory."""

    def __init__(self, *command: str) -> None:
        self.command, self.megabytes = command, 0.0

    def __call__(self) -> None:
        with subprocess.Popen(self.command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise subprocess.CalledProcessError(status, self.command)
        self.megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(path: Path, names: list[str], rows: int) -> Iterator[list[str]]:
    for name in names:
        # Written elsewhere, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write, path, name, rows).result()
        form = FORMS[name]
        ours = Process(COMMAND, "fit", str(path), "--json")
        theirs = Process(
            sys.executable, "-c", BASELINE.format(options=form.options, numbers=form.numbers), str(path)
        )
        our_time, their_time = best_times(ours, theirs, rounds=4)
        yield [
            name,
            f"{duration(our_time)}, {ours.megabytes:.0f} MB",
            f"{duration(their_time)}, {theirs.megabytes:.0f} MB",
            f"{our_time / their_time:.2f}×",
            f"{ours.megabytes / theirs.megabytes:.2f}×",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--form", action="append", choices=FORMS, help="default: all of them")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        # An installed package has its bytecode, as pandas has. A checkout may not.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        print_table(
            [f"{arguments.rows:,} rows × 6", "descent-lab fit", "pandas + lstsq", "Time", "Memory"],
            measure(Path(folder, "table.csv"), arguments.form or list(FORMS), arguments.rows),
        )


if __name__ == "__main__":
    main()
