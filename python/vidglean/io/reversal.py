"""Frames in reverse order, without holding them in memory."""

import tempfile
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from vidglean.data.frames import Frame
from vidglean.io.images import encode_jpeg


def backwards(frames: Iterable[Frame]) -> Iterator[Frame]:
    """Decoders only run forwards, so the frames wait in a temporary file, as JPEG."""
    with tempfile.TemporaryFile() as file:
        places = []
        for number, image in frames:
            places.append((number, file.tell(), file.write(encode_jpeg(image))))
        for number, start, length in reversed(places):
            file.seek(start)
            decoded = cv2.imdecode(np.frombuffer(file.read(length), np.uint8), cv2.IMREAD_COLOR)
            yield Frame(number, np.asarray(decoded))
