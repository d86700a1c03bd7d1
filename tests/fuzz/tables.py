"""Fuzzes the reader of boxes tables with atheris.

    python tests/fuzz/tables.py CORPUS_FOLDER -max_total_time=60

Any bytes must give boxes or an InputError. The fast reader must agree with the careful one, and
what is read must read the same once it is written.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["vidglean"]):
    from vidglean.errors import InputError
    from vidglean.io import csv_text
    from vidglean.io.tables import read_boxes, write_boxes

STARTS = [
    ("boxes.csv", b""),
    ("boxes.txt", b""),
    ("boxes.txt", b"1,1,1,1,5,6,1,1,1\n"),
    ("boxes.csv", b"frame,id,x,y,w,h\n"),
    ("boxes.csv", b"frame,id,x,y,w,h,score,label\n0,1,2,3,4,5,1,"),
    ("boxes.csv", b"label,h,w,y,x,id,frame\ncup,1,2,3,4,5,"),
    ("boxes.csv", b"frame;id;x;y;w;h;score\n0;1;2,5;3;4;"),
    ("boxes.csv", b"frame\tid\tx\ty\tw\th\n0\t1\t2\t3\t4\t"),
]
"""The first byte picks one, so that little time goes into finding a header."""


def check(folder, data):
    name, start = STARTS[int.from_bytes(data[:1]) % len(STARTS)]
    (folder / name).write_bytes(start + data[1:])
    try:
        rows = read_boxes(folder / name)
    except InputError:
        return
    with (folder / name).open(encoding="utf-8-sig", newline="") as file:
        lines = list(file)
    if start.startswith((b"frame,", b"label,")):
        header = csv_text.find_header(lines)
        if plain := csv_text.read_plain(lines, header):
            np.testing.assert_equal(plain, csv_text.read_any(lines, header))
    if len(set(zip(rows.frame, rows.id, strict=True))) == len(rows):  # Rounding may join twins.
        write_boxes(folder / "again.csv", rows)
        again = read_boxes(folder / "again.csv")
        for column in ("frame", "id", "label"):
            np.testing.assert_equal(getattr(again, column), getattr(rows, column))
        np.testing.assert_allclose(again.xywh, rows.xywh, atol=1e-4)


if __name__ == "__main__":
    warnings.simplefilter("error")
    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup(sys.argv, lambda data: check(Path(scratch), data))
        atheris.Fuzz()
