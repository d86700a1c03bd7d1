"""A generated scene with known truth: vehicles that turn, pass and hide each other over clutter."""

from collections.abc import Sequence
from typing import NamedTuple, overload

import cv2
import numpy as np

from vidglean.arrays import Floats, Image, Ints
from vidglean.data import boxes
from vidglean.data.boxes import Size
from vidglean.data.detections import Detections, Sighting

VEHICLE_SIZE = 64, 36
SENSOR_NOISE = 2
CAMERA_SWAY = 20
LEAST_VISIBLE = 0.3
"""A vehicle of which less than this share shows has no true box."""


class Vehicle(NamedTuple):
    """It drives round an ellipse."""

    paint: Image
    centre: Floats
    radii: Floats
    phase: float
    pace: float
    """Radians a second."""

    def pose(self, seconds: float) -> Floats:
        """The affine map from its paint to the frame."""
        angle = self.phase + self.pace * seconds
        heading = np.sign(self.pace) * self.radii * (-np.sin(angle), np.cos(angle))
        cos, sin = heading / np.linalg.norm(heading)
        turn = np.array([[cos, -sin], [sin, cos]])
        place = self.centre + self.radii * (np.cos(angle), np.sin(angle))
        return np.column_stack([turn, place - turn @ VEHICLE_SIZE / 2])


class Scene(Sequence[Image]):
    """BGR frames from a swaying camera, drawn when they are asked for."""

    def __init__(
        self,
        seed: int = 0,
        size: Size = (480, 320),
        vehicles: int = 3,
        frames: int = 150,
        fps: float = 25,
    ) -> None:
        self.size, self.fps = size, fps
        self._seed, self._frames = seed, frames
        rng = np.random.default_rng(seed)
        self._vehicles = [_vehicle(rng, size, number) for number in range(vehicles)]
        ground = size[0] + 2 * CAMERA_SWAY, size[1] + 2 * CAMERA_SWAY
        self._ground = _clutter(rng, ground, (125, 145, 145), contrast=38, largest=14)

    def __len__(self) -> int:
        return self._frames

    @overload
    def __getitem__(self, frame: int) -> Image: ...
    @overload
    def __getitem__(self, frame: slice) -> list[Image]: ...
    def __getitem__(self, frame: int | slice) -> Image | list[Image]:
        chosen = range(self._frames)[frame]
        return (
            self.render(chosen)[0] if isinstance(chosen, int) else [self[each] for each in chosen]
        )

    def render(self, frame: int) -> tuple[Image, Ints]:
        """The frame, and the id of the vehicle at each of its pixels, or 0."""
        seconds = frame / self.fps
        offset = CAMERA_SWAY * np.sin([0.9 * seconds, 0.6 * seconds])
        sway = np.column_stack([np.zeros((2, 2)), offset])
        view = np.column_stack([np.eye(2), offset - CAMERA_SWAY])
        image = cv2.warpAffine(self._ground, view, self.size)
        ids = np.zeros(image.shape[:2], np.uint8)
        for id, vehicle in enumerate(self._vehicles, 1):
            pose = vehicle.pose(seconds) + sway
            cover = cv2.warpAffine(np.ones(VEHICLE_SIZE[::-1], np.float32), pose, self.size)
            paint = cv2.warpAffine(vehicle.paint, pose, self.size, borderMode=cv2.BORDER_REPLICATE)
            image = cv2.blendLinear(paint, image, cover, 1 - cover)
            ids[cover > 0.5] = id
        noise = np.random.default_rng([self._seed, frame]).standard_normal(
            (*ids.shape, 1), np.float32
        )
        return (image + SENSOR_NOISE * noise).clip(0, 255).astype(np.uint8), ids

    def truth(self) -> Detections:
        """The box around what shows of each vehicle."""
        least_area = LEAST_VISIBLE * np.prod(VEHICLE_SIZE)
        sightings = []
        for frame in range(self._frames):
            ids = self.render(frame)[1]
            for id in range(1, len(self._vehicles) + 1):
                mask = (ids == id).view(np.uint8)
                if mask.sum() >= least_area:
                    sightings.append(Sighting(frame, id, boxes.as_box(cv2.boundingRect(mask))))
        return Detections.from_sightings(sightings)


def _vehicle(rng: np.random.Generator, size: Size, number: int) -> Vehicle:
    hue = np.array([[[(number * 67 + rng.integers(20)) % 180, 220, 215]]], np.uint8)
    colour = cv2.cvtColor(hue, cv2.COLOR_HSV2BGR).ravel().tolist()
    paint = _clutter(rng, VEHICLE_SIZE, colour, contrast=50, largest=8)
    for window in ([(40, 6), (47, 4), (47, 31), (40, 29)], [(10, 5), (14, 7), (14, 28), (10, 30)]):
        cv2.fillConvexPoly(paint, np.array(window), (50, 35, 30), cv2.LINE_AA)
    room = np.maximum(np.divide(size, 2) - VEHICLE_SIZE[0] / 2, 10)
    radii = room * rng.uniform(0.5, 1, 2)
    centre = np.divide(size, 2) + (room - radii) * rng.uniform(-1, 1, 2)
    pace = (-1) ** number * rng.uniform(45, 70) / radii.mean()
    return Vehicle(paint, centre, radii, rng.uniform(0, 2 * np.pi), pace)


def _clutter(
    rng: np.random.Generator, size: Size, colour: Sequence[float], contrast: float, largest: float
) -> Image:
    """Overlapping shapes of all sizes, which has the statistics of natural images."""
    image = np.full((size[1], size[0], 3), colour, np.uint8)
    for _ in range(round(size[0] * size[1] / largest / 7)):
        radius = largest * rng.uniform(0.2, 1) ** 2 + 2
        corners = rng.uniform(0, size) + radius * rng.uniform(-1, 1, (5, 2))
        shade = np.add(colour, contrast * (rng.normal() + 0.25 * rng.normal(size=3)))
        cv2.fillConvexPoly(
            image, cv2.convexHull(corners.astype(np.int32)), shade.tolist(), cv2.LINE_AA
        )
    return cv2.GaussianBlur(image, (0, 0), 0.7)
