"""What every format is written from."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from vidglean.arrays import Image, Ints
from vidglean.data.boxes import Box, Size

TRAIN, VAL = "train", "val"


class Annotation(NamedTuple):
    id: int
    """The object, from 1. No two videos share one, and it stands once in a frame."""
    category: int
    """Its label's place among the classes, from 0."""
    box: Box
    """Inside the frame."""
    outline: Ints | None
    """(n, 2): the corners of a polygon round its mask."""


class Sample(NamedTuple):
    frame: int
    split: str
    image: Image
    annotations: list[Annotation]


class Clip(NamedTuple):
    """One video. Its samples are decoded as they are asked for, once."""

    name: str
    size: Size
    rate: float
    samples: Iterable[Sample]

    def stem(self, sample: Sample) -> str:
        return f"{self.name}_{sample.frame:06d}"


class DataSet(NamedTuple):
    classes: list[str]
    clips: list[Clip]
    write_image: Callable[[Path, Image], None]
    """As JPEG or PNG, by the path's suffix."""

    def folder_of(self, clip: Clip, root: Path) -> Path:
        """For the formats that hold one video in a folder."""
        return root if len(self.clips) == 1 else root / clip.name


def number(value: float, decimals: int = 4) -> str:
    return f"{value:.{decimals}f}".rstrip("0").rstrip(".")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    _write(path, "".join(f"{line}\n" for line in lines).encode())


def write_xml(path: Path, root: ElementTree.Element) -> None:
    ElementTree.indent(root)
    _write(path, ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


def add_element(parent: ElementTree.Element, tag: str, **children: object) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag)
    add_texts(element, **children)
    return element


def add_texts(parent: ElementTree.Element, **children: object) -> None:
    for tag, text in children.items():
        ElementTree.SubElement(parent, tag).text = str(text)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
