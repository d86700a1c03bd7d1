"""The connected pieces of a mask."""

from typing import NamedTuple

import cv2
import numpy as np

from vidglean.arrays import Bools, Image, Ints
from vidglean.data.masks import INSIDE
from vidglean.discovery.pictures import Picture

LEAST_AREA = 40
MOST_PIECES = 300


class Piece(NamedTuple):
    rows: slice
    columns: slice
    inside: Bools
    """Over its rows and columns, with the holes filled."""

    @property
    def window(self) -> tuple[slice, slice]:
        return self.rows, self.columns


def pieces_of(mask: Image) -> list[Piece]:
    """The largest first. Tracing outlines is several times faster than labelling every pixel."""
    on = (mask >= INSIDE).view(np.uint8)
    pieces = []
    for outline in cv2.findContours(on, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(outline)
        if w * h >= LEAST_AREA:
            inside = cv2.drawContours(
                np.zeros((h, w), np.uint8), [outline], 0, 1, cv2.FILLED, offset=(-x, -y)
            )
            if cv2.countNonZero(inside) >= LEAST_AREA:
                pieces.append(Piece(slice(y, y + h), slice(x, x + w), inside.astype(bool)))
    return _without_fragments(sorted(pieces, key=lambda piece: -piece.inside.size)[:MOST_PIECES])


def _without_fragments(pieces: list[Piece]) -> list[Piece]:
    """A piece that lies wholly within the box of a larger one joins it."""
    wholes: list[Piece] = []
    for piece in pieces:
        for whole in wholes:
            top = piece.rows.start - whole.rows.start
            left = piece.columns.start - whole.columns.start
            bottom = whole.rows.stop - piece.rows.stop
            right = whole.columns.stop - piece.columns.stop
            if min(top, left, bottom, right) >= 0:
                height, width = piece.inside.shape
                whole.inside[top : top + height, left : left + width] |= piece.inside
                break
        else:
            wholes.append(piece)
    return wholes


def painted(pieces: list[Piece], picture: Picture) -> Ints:
    """The number of the piece at each pixel, from 1, or 0."""
    numbers = np.zeros(picture.grey.shape, np.uint16)
    for number, piece in enumerate(pieces, 1):
        numbers[piece.window][piece.inside] = number
    return numbers
