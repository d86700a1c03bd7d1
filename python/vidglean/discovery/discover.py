"""The steps of discovery, in order."""

from collections.abc import Iterable, Iterator

from vidglean.choices import Method, is_paper
from vidglean.data.detections import Sighting
from vidglean.data.frames import Frame
from vidglean.discovery.blobs import find_blobs
from vidglean.discovery.constellations import find_constellations
from vidglean.discovery.evidence import frame_evidence
from vidglean.discovery.foreground import WINDOW, find_foreground
from vidglean.discovery.identities import identify
from vidglean.discovery.linking import link
from vidglean.discovery.motion import measure_motion
from vidglean.discovery.sampling import sampled
from vidglean.discovery.still_camera import subtract_still_background
from vidglean.streams import read_ahead

PAPER_RATE = 5
DEFAULT_RATE = 30
"""Samples a second. Between frames that are any closer, slow objects move too little to be seen."""


def discover(frames: Iterable[Frame], rate: float, method: Method) -> Iterator[Sighting]:
    """The objects in frames that come at `rate` a second, in the order of the frames."""
    search, wanted = (
        (find_constellations, PAPER_RATE) if is_paper(method) else (_find_movers, DEFAULT_RATE)
    )
    return sampled(search, frames, stride=max(round(rate / wanted), 1))


def _find_movers(frames: Iterable[Frame]) -> Iterator[Sighting]:
    motions = measure_motion(frames)
    measured = ((motion, frame_evidence(motion)) for motion in motions)
    foregrounds = find_foreground(read_ahead(measured, depth=WINDOW))
    foregrounds = subtract_still_background(foregrounds)
    blobs = find_blobs(foregrounds)
    tracks = link(blobs)
    return identify(tracks)
