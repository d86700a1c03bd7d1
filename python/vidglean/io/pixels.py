"""Turns a decoder's frames into upright BGR arrays."""

import functools
from collections.abc import Callable

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from vidglean.arrays import Array, Image
from vidglean.data.frames import as_bgr, check_size
from vidglean.io import levels

HDR_TRANSFERS: dict[int, levels.Transfer] = {16: "pq", 18: "hlg"}
"""By their numbers in ITU-T H.273."""
EIGHT_BIT_TWINS = {
    f"{planes}{bits}le": planes for planes in ("yuv420p", "yuv422p") for bits in (10, 12)
}
"""FFmpeg has vector code from these twins to BGR, so two steps take half the time of one."""
UNPADDED_WIDTH = 32
"""FFmpeg pads rows to a multiple of this many pixels."""


class Converter:
    """For one reading of one file. `raw_bits` tells how many of 16 bits its camera filled."""

    def __init__(self, turn: Array, raw_bits: Callable[[], int]) -> None:
        self._turn, self._raw_bits = turn, raw_bits
        # Each keeps the tables of its one conversion. More threads cost more than they save.
        self._to_eight_bits, self._to_colours = (
            functools.partial(VideoReformatter().reformat, threads=1) for _ in range(2)
        )

    def __call__(self, frame: av.VideoFrame) -> Image:
        check_size((frame.width, frame.height))
        if transfer := HDR_TRANSFERS.get(frame.color_trc):
            image = levels.tone_mapped(self._bgr(frame), transfer)
        elif _is_raw_16_bit(frame.format):
            image = as_bgr(levels.to_bytes(self.raw(frame), self._raw_bits()))
        else:
            image = self._bgr(frame)
        return _upright(image, self._turn)

    def raw(self, frame: av.VideoFrame) -> Array:
        """Grey or BGR, with 16 bits."""
        if frame.format.name.startswith("gray16"):
            return frame.to_ndarray()
        return self._to_colours(frame, format="rgb48le").to_ndarray()[..., ::-1]

    def _bgr(self, frame: av.VideoFrame) -> Image:
        if twin := EIGHT_BIT_TWINS.get(frame.format.name):
            frame = self._to_eight_bits(frame, format=twin)
        if frame.width % UNPADDED_WIDTH == 0:
            return np.ascontiguousarray(self._to_colours(frame, format="bgr24").to_ndarray())
        # Padded rows need a copy in any case, and FFmpeg makes four channels sooner than three.
        padded = self._to_colours(frame, format="bgra").to_ndarray()
        return cv2.cvtColor(padded, cv2.COLOR_BGRA2BGR)


def display_matrix(frame: av.VideoFrame) -> Array:
    """(2, 2): takes a stored pixel's row vector (x, y) to where it is shown."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return np.eye(2)
    return np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2].astype(float)


def swaps_sides(turn: Array) -> bool:
    return bool(abs(turn[0, 1]) > abs(turn[0, 0]))


def _is_raw_16_bit(format: av.VideoFormat) -> bool:
    return format.components[0].bits == 16 and (format.is_rgb or len(format.components) == 1)


def _upright(image: Image, turn: Array) -> Image:
    """The nearest of the four rotations and their mirror images."""
    if swaps_sides(turn):
        image, turn = cv2.transpose(image), turn[::-1]
    flip_codes = {(True, False): 1, (False, True): 0, (True, True): -1}
    code = flip_codes.get((bool(turn[0, 0] < 0), bool(turn[1, 1] < 0)))
    return image if code is None else cv2.flip(image, code)
