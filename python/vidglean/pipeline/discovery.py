"""From a video to the objects that move in it."""

from vidglean.choices import Method
from vidglean.data.detections import Detections
from vidglean.discovery import discover as discovery
from vidglean.io.video import Source, Video
from vidglean.pipeline.collection import Masks, collect
from vidglean.progress import Progress, unwatched


def discover(
    video: Source,
    *,
    method: Method = "default",
    masks: Masks = None,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    progress: Progress = unwatched,
) -> Detections:
    """Find the objects that move, with no hint.

    Parameters
    ----------
    video
        A video file, a folder of images, a sequence of grey or BGR uint8 arrays, or a `Video`.
    method
        "paper" runs the stage as its paper describes it.
    masks
        A folder that gets a PNG for each frame with an object, whose pixels are the ids; or a call
        that takes each such frame's list of `Sighting`, with their masks.
    start, stop, step
        The frames to read, as in a `range`. Frames keep their numbers in the source.
    progress
        Wraps each pass over the frames; `tqdm.tqdm` will do.

    Returns
    -------
    A row for each object in each frame that shows it. Ids start at 1.

    Examples
    --------
    >>> import vidglean as vg
    >>> scene = vg.Scene(frames=40, size=(320, 240))
    >>> vg.evaluate(discover(scene), scene.truth()).f1 > 0.7
    True
    """
    clip = Video(video, start, stop, step)
    frames = progress(clip, "Discovering", clip.length_hint)
    return collect(clip, frames, lambda good: discovery.discover(good, clip.rate, method), masks)
