"""From a video and models to the objects that they know."""

from collections.abc import Iterable, Iterator, Sequence

from vidglean.data.detections import Detections, Sighting
from vidglean.data.frames import Frame
from vidglean.io.video import Source, Video
from vidglean.learning.detector import Detector
from vidglean.learning.model import Model
from vidglean.learning.protocols import Finder
from vidglean.pipeline.collection import collect
from vidglean.progress import Progress, unwatched
from vidglean.streams import mapped


def detect(
    video: Source,
    models: Finder | Sequence[Finder],
    *,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> Detections:
    """Find learned objects, in each frame alone. See `Detector`, and `discover` for the options."""
    clip = Video(video, start, stop, step)
    detector = Detector(models)
    # A user's own model may not bear being called from several threads.
    each = mapped if all(isinstance(model, Model) for model in detector.models) else map

    def search(frames: Iterable[Frame]) -> Iterator[Sighting]:
        for found in each(lambda frame: detector.detect(frame.image, frame.number), frames):
            yield from found

    return collect(clip, progress(clip, "Detecting", clip.length_hint), search, None)
