"""The review page: one HTML file with a small copy of the video, the boxes and their crops."""

import base64
import gzip
import html
import json
import math
import shlex
import string
import tempfile
from collections.abc import Iterable, Iterator
from importlib import resources
from pathlib import Path

import numpy as np

from vidglean.arrays import Image
from vidglean.data.boxes import Size
from vidglean.data.detections import Detections
from vidglean.data.frames import Frame, resize, shrunk_size
from vidglean.io.atomic import PathLike, write_bytes
from vidglean.io.encoder import even, write_video
from vidglean.io.names import distinct_stems, printable
from vidglean.io.video import Video
from vidglean.progress import Progress
from vidglean.views.crops import CONTEXT, SIDE, Crops

PAGE_BYTES = 29_000_000
LEAST_FILM_SHARE = 0.2
"""Of the page. Only a table of more than a million boxes leaves less, and makes the page grow."""
MOST_FRAMES = 40_000
"""Of a longer video, the page shows every second frame, or every third, and so on."""
MOST_PIXELS = 960 * 540
BITS_PER_PIXEL = 0.03
"""What H.264 needs for a picture in which a box can be judged."""
FILM_FPS = 25
"""The film's own clock, by which the page finds a frame. It plays at the source's pace."""
SCRIPTS = ("edits.js", "film.js", "stage.js", "cards.js", "main.js")


def write_review(path: PathLike, clip: Video, found: Detections, progress: Progress) -> None:
    """Boxes on frames that are not shown stay in the table that the page saves."""
    found = found[np.lexsort((found.id, found.frame))]
    table = _packed(_columns(found))
    length = clip.length_hint or 1
    while True:
        shown = Video(clip, step=clip.step * math.ceil(length / MOST_FRAMES))
        crops = Crops(found, shown.reads(found.frame))
        room = (
            max(PAGE_BYTES - len(table) - crops.most_bytes, LEAST_FILM_SHARE * PAGE_BYTES) * 3 / 4
        )
        expected = math.ceil(length * clip.step / shown.step)
        frames = shown.reaching(int(found.frame.max(initial=-1)))
        watched = progress(frames, "Making the review page", expected)
        film, count = _film(crops.taken_from(watched), clip.size, room / expected)
        if len(film) <= room:
            break
        # The file understated its length, or the encoder overshot.
        length = max(count * shown.step // clip.step, math.ceil(1.1 * length * len(film) / room))

    name = "frames" if clip.path is None else printable(clip.path.absolute().name)
    about = {
        "size": clip.size,
        "start": shown.start,
        "step": shown.step,
        "count": count,
        "fps": clip.fps,
        "filmFps": FILM_FPS,
        "arguments": _arguments(clip),
        "stem": distinct_stems([clip.path])[0],
        "crops": crops.taken,
        "cropSide": SIDE,
        "cropContext": CONTEXT,
    }
    page = string.Template(_asset("review.html")).substitute(
        title=html.escape(name),
        style=_asset("review.css"),
        script="\n".join(map(_asset, SCRIPTS)),
        about=_packed(about),
        table=table,
        film=base64.b64encode(film).decode(),
    )
    write_bytes(path, page.encode())


def _film(frames: Iterable[Frame], size: Size, frame_bytes: float) -> tuple[bytes, int]:
    """The frames as MP4, of at most about `frame_bytes` each, and their number."""
    bits = 0.9 * 8 * frame_bytes
    small = even(
        shrunk_size(size, math.sqrt(min(bits / BITS_PER_PIXEL, MOST_PIXELS) / math.prod(size)))
    )
    bit_rate = str(round(np.clip(bits * FILM_FPS, 1e3, 2e7)))
    count = 0

    def images() -> Iterator[Image]:
        nonlocal count
        for _, image in frames:
            count += 1
            yield resize(image, small)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "film.mp4"
        # Frequent key frames keep every seek short.
        write_video(
            path, images(), small, FILM_FPS, maxrate=bit_rate, bufsize=bit_rate, g="50", bf="0"
        )
        return path.read_bytes(), count


def _columns(found: Detections) -> dict[str, object]:
    return {
        "frame": found.frame.tolist(),
        "id": found.id.tolist(),
        "box": found.xywh.round(4).tolist(),
        "score": found.score.round(4).tolist(),
        "label": [str(label) for label in found.label],
    }


def _arguments(clip: Video) -> str:
    """The video and its frames, as a shell takes them."""
    path = "VIDEO" if clip.path is None else str(clip.path)
    words = [shlex.quote(f"./{path}" if path.startswith("-") else path)]
    for name, value, usual in (
        ("start", clip.start, 0),
        ("stop", clip.stop, None),
        ("step", clip.step, 1),
    ):
        if value != usual:
            words.append(f"--{name} {value}")
    return " ".join(words)


def _packed(content: object) -> str:
    """As base64, in which nothing that a user wrote can be taken for markup."""
    text = json.dumps(content, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _asset(name: str) -> str:
    return (resources.files("vidglean.views") / "page" / name).read_text("utf-8")
