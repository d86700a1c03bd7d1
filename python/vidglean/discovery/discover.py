"""The steps of discovery, in order."""

from collections.abc import Iterable, Iterator

from vidglean.data.detections import Sighting
from vidglean.data.frames import Frame
from vidglean.discovery.constellations import find_constellations
from vidglean.discovery.foreground import find_foreground
from vidglean.discovery.identities import identify
from vidglean.discovery.motion import measure_motion
from vidglean.discovery.objects import find_blobs
from vidglean.discovery.still_camera import subtract_still_background
from vidglean.method import Method, is_paper
from vidglean.streams import read_ahead


def discover(frames: Iterable[Frame], rate: float, method: Method) -> Iterator[Sighting]:
    """The objects in frames that come at `rate` a second, in the order of the frames."""
    if is_paper(method):
        return find_constellations(frames, rate)
    motions = read_ahead(measure_motion(frames), depth=32)
    return identify(find_blobs(subtract_still_background(find_foreground(motions))))
