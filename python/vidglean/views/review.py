"""The review page: one HTML file with a small copy of the video, the boxes and their crops."""

import base64
import gzip
import html
import json
import math
import os
import shlex
import string
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vidglean.arrays import Image
from vidglean.data.detections import Detections
from vidglean.data.frames import Frame, resize
from vidglean.data.tracks import with_distinct_ids
from vidglean.io.atomic import PathLike, write_bytes
from vidglean.io.encoder import video_writer
from vidglean.io.names import distinct_stems, printable
from vidglean.io.video import Video
from vidglean.progress import Progress
from vidglean.views.crops import CONTEXT, SIDE, Crops
from vidglean.views.drawing import VIEW_PIXELS, view_size

PAGE_BYTES = 29_000_000
LEAST_FILM_SHARE = 0.2
"""Of the page. Only a table of more than a million boxes leaves less, and makes the page grow."""
BYTES_PER_CHARACTER = 3 / 4
"""Of base64."""
SPENT_SHARE = 0.9
"""Of the film's room. The rest is for the container's index, and for the encoder's errors."""
KEY_FRAME_DISTANCE = 100
"""A seek decodes at most this many frames."""
MOST_FRAMES = 40_000
"""Of a longer video, the page shows every second frame, or every third, and so on."""
BITS_PER_PIXEL = 0.03
"""What H.264 needs for a picture in which a box can be judged."""
FILM_FPS = 25
"""The film's own clock, by which the page finds a frame. It plays at the source's pace."""
SCRIPTS = ("edits.js", "film.js", "stage.js", "cards.js", "main.js")


class Typed(NamedTuple):
    """Paths as the user gave them. A page may be passed on, and a whole path tells more."""

    video: Path | None
    run: Path | None = None
    """The folder of the run that found the boxes, if one did."""


class Page:
    """Takes the frames of `clip` one by one, so that it can share a pass with other work.

    Boxes on frames that are not shown stay in the table that the page saves.
    """

    def __init__(self, clip: Video, found: Detections, typed: Typed) -> None:
        found = with_distinct_ids(found)
        self._clip, self._typed = clip, typed
        self._found = found[np.lexsort((found.id, found.frame))]
        self._table = _packed(_columns(self._found))
        self._plan(clip.length_hint or 1)

    def _plan(self, length: int) -> None:
        """Shares out the page's bytes, for a clip of about this many frames."""
        stride = math.ceil(length / MOST_FRAMES)
        self._length, self._expected = length, math.ceil(length / stride)
        self._shown = Video(self._clip, step=self._clip.step * stride)
        self._crops = Crops(self._found, self._shown.reads(self._found.frame))
        left = PAGE_BYTES - len(self._table) - self._crops.most_bytes
        self._room = max(left, LEAST_FILM_SHARE * PAGE_BYTES) * BYTES_PER_CHARACTER
        self._film, self._count = b"", 0

    @contextmanager
    def filming(self) -> Iterator[Callable[[Frame, Image], None]]:
        """Yield a call that takes each frame, and its image at `view_size` or larger."""
        bits = SPENT_SHARE * 8 * self._room / self._expected
        size = view_size(self._clip.size, min(bits / BITS_PER_PIXEL, VIEW_PIXELS))
        bit_rate = str(round(np.clip(bits * FILM_FPS, 1e3, 2e7)))
        limits = {"maxrate": bit_rate, "bufsize": bit_rate, "g": str(KEY_FRAME_DISTANCE)}

        def add(frame: Frame, view: Image) -> None:
            if (frame.number - self._shown.start) % self._shown.step == 0:
                self._crops.take_from(frame)
                write(resize(view, size))
                self._count += 1

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "film.mp4"
            with video_writer(path, size, FILM_FPS, **limits) as write:
                yield add
            self._film = path.read_bytes()

    def write(self, path: PathLike, progress: Progress) -> None:
        """Reads the clip itself, unless a film of it has been made, and fits."""
        while not 0 < len(self._film) <= self._room:
            if self._film:  # The file understated its length, or the encoder overshot.
                counted = self._count * self._shown.step // self._clip.step
                needed = self._length * len(self._film) / self._room / SPENT_SHARE
                self._plan(counted if counted > self._length else math.ceil(needed))
            frames = self._shown.reaching(int(self._found.frame.max(initial=-1)))
            with self.filming() as add:
                for frame in progress(frames, "Making the review page", self._expected):
                    add(frame, frame.image)
        write_bytes(path, self._html().encode())

    def _html(self) -> str:
        clip, (video, run) = self._clip, self._typed
        about = {
            "size": clip.size,
            "start": self._shown.start,
            "step": self._shown.step,
            "count": self._count,
            "fps": clip.fps,
            "filmFps": FILM_FPS,
            "arguments": _arguments(clip, video),
            "stem": distinct_stems([clip.path])[0],
            "run": run and {"folder": str(run), "argument": _quoted(run)},
            "crops": self._crops.taken,
            "cropSide": SIDE,
            "cropContext": CONTEXT,
        }
        name = "frames" if clip.path is None else printable(clip.path.absolute().name)
        return string.Template(_asset("review.html")).substitute(
            title=html.escape(name),
            style=_asset("review.css"),
            script="\n".join(map(_asset, SCRIPTS)),
            about=_packed(about),
            table=self._table,
            film=base64.b64encode(self._film).decode(),
        )


def _columns(found: Detections) -> dict[str, object]:
    return {
        "frame": found.frame.tolist(),
        "id": found.id.tolist(),
        "box": found.xywh.round(4).tolist(),
        "score": found.score.round(4).tolist(),
        "label": [str(label) for label in found.label],
    }


def _arguments(clip: Video, path: Path | None) -> str:
    """The video and its frames, as a shell takes them."""
    words = ["VIDEO" if path is None else _quoted(path)]
    for name, value, usual in (
        ("start", clip.start, 0),
        ("stop", clip.stop, None),
        ("step", clip.step, 1),
    ):
        if value != usual:
            words.append(f"--{name} {value}")
    return " ".join(words)


def _quoted(path: Path) -> str:
    text = f"./{path}" if str(path).startswith("-") else str(path)
    return f'"{text}"' if os.name == "nt" else shlex.quote(text)


def _packed(content: object) -> str:
    """As base64, in which nothing that a user wrote can be taken for markup."""
    text = json.dumps(content, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _asset(name: str) -> str:
    return (resources.files("vidglean.views") / "page" / name).read_text("utf-8")
