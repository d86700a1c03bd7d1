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
    """Find learned objects, in each frame alone.

    Parameters
    ----------
    models
        From `learn` or `Model.load`, or finders of your own.

    The other parameters are those of `discover`.

    Returns
    -------
    A row for each find. Its id is its model's place, from 1, so an id may stand twice in a frame.

    Examples
    --------
    >>> import vidglean as vg
    >>> scene = vg.Scene(frames=20, size=(320, 240))
    >>> model = vg.learn(scene, scene.truth(), id=1, label="lorry", stop=15)
    >>> set(detect(scene, model, start=15).label)
    {'lorry'}
    """
    clip = Video(video, start, stop, step)
    detector = Detector(models)
    # A user's own model may not bear being called from several threads.
    each = mapped if all(isinstance(model, Model) for model in detector.models) else map

    def search(frames: Iterable[Frame]) -> Iterator[Sighting]:
        for found in each(lambda frame: detector.detect(frame.image, frame.number), frames):
            yield from found

    return collect(clip, progress(clip, "Detecting", clip.length_hint), search, None)
