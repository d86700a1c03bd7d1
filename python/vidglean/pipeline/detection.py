"""From a video and models to the objects that they know."""

from collections.abc import Sequence

from vidglean.data.detections import Detections
from vidglean.io.video import Source, Video
from vidglean.learning.detector import Detector
from vidglean.learning.protocols import Finder
from vidglean.pipeline.collection import collect
from vidglean.progress import Progress, unwatched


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
    frames = progress(clip, "Detecting", clip.length_hint)
    return collect(
        clip,
        frames,
        lambda good: (row for number, image in good for row in detector.detect(image, number)),
        None,
    )
