"""How a caller watches long work."""

from collections.abc import Iterable
from typing import Protocol

from vidglean.data.frames import Frame


class Progress(Protocol):
    """Wraps each pass over a video, as `tqdm.tqdm` does. `total` is a guess, or None."""

    def __call__(
        self, frames: Iterable[Frame], task: str, total: int | None, /
    ) -> Iterable[Frame]: ...


def unwatched(frames: Iterable[Frame], task: str, total: int | None, /) -> Iterable[Frame]:
    return frames
