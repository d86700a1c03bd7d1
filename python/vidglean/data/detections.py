"""What the stages find: one sighting at a time, or all of them as columns."""

import copy
import importlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from vidglean.arrays import Array, Floats, Image, Ints
from vidglean.data import boxes
from vidglean.data.boxes import Box
from vidglean.errors import InputError
from vidglean.primitives.conversion import table, whole_numbers

COLUMNS = ("frame", "id", "x", "y", "w", "h")
"""What every table of boxes has. `score` and `label` may follow."""


class Sighting(NamedTuple):
    """One object in one frame."""

    frame: int
    id: int
    box: Box
    score: float = 1
    label: str = ""
    mask: Image | None = None
    """A grey image, of any size, that spans the box: 128 or more on the object."""


class Detections:
    """Boxes of objects in frames, as columns. Indexing selects rows, as it does in numpy.

    Attributes
    ----------
    frame : (n,) int64
        The frame's place in the source, from 0.
    id : (n,) int64
        The object, from 1.
    xywh : (n, 4) float64
        In pixels of the upright frame at full size.
    score : (n,) float64
        From 0 to 1.
    label : (n,) str objects
        Empty where the object has no name.

    Examples
    --------
    >>> found = Detections(frame=[0, 0, 1], id=[1, 2, 1], xywh=[[10, 20, 5, 5]] * 3)
    >>> found[found.id == 2].xyxy.tolist()
    [[10.0, 20.0, 15.0, 25.0]]
    """

    def __init__(
        self,
        frame: ArrayLike = (),
        id: ArrayLike = (),
        xywh: ArrayLike = (),
        score: ArrayLike | None = None,
        label: ArrayLike | None = None,
    ) -> None:
        self.frame: Ints = whole_numbers("frame", frame, np.int64)
        self.id: Ints = whole_numbers("id", id, np.int64)
        self.xywh: Floats = table("xywh", xywh, 4).astype(float)
        count = len(self.frame)
        self.score: Floats = table("score", np.ones(count) if score is None else score).astype(
            float
        )
        self.label: Array = np.array([""] * count if label is None else label, object, ndmin=1)
        if any(len(column) != count for column in self._columns()):
            raise InputError("frame, id, xywh, score and label must be equally long")
        if not np.isfinite(self.xywh).all() or (self.xywh[:, 2:] <= 0).any():
            raise InputError("boxes must be finite, with w and h above 0")
        if (self.frame < 0).any():
            raise InputError("frames are numbered from 0")

    @classmethod
    def from_sightings(cls, sightings: Iterable[Sighting]) -> Self:
        """Collect sightings, without their masks."""
        return cls(*zip(*(sighting[:5] for sighting in sightings), strict=True))

    @classmethod
    def concatenate(cls, parts: Iterable[Detections]) -> Self:
        """The rows of all the parts, in turn."""
        return cls(*map(np.concatenate, zip(*(part._columns() for part in parts), strict=True)))

    @classmethod
    def from_pandas(cls, rows: Any) -> Self:
        """From a DataFrame with the columns of a boxes table. Others are ignored."""
        if missing := [name for name in COLUMNS if name not in rows]:
            raise InputError(f"the table lacks the columns {', '.join(missing)}")
        frame, id, *box = (rows[name].to_numpy() for name in COLUMNS)
        score = rows["score"].fillna(1).to_numpy() if "score" in rows else None
        label = rows["label"].astype("string").fillna("").tolist() if "label" in rows else None
        return cls(frame, id, np.column_stack(box), score, label)

    def to_pandas(self) -> Any:
        """A DataFrame with the columns of a boxes table. It needs pandas."""
        columns = dict(zip(COLUMNS, (self.frame, self.id, *self.xywh.T), strict=True))
        pandas = importlib.import_module("pandas")
        return pandas.DataFrame(columns | {"score": self.score, "label": self.label})

    @classmethod
    def from_supervision(cls, found: Any, frame: int | None = None) -> Self:
        """From supervision's Detections, on `frame`: by default their ``data["frame"]``, or 0.

        The id is `tracker_id`, or else `class_id` + 1, as `detect` numbers its models.
        """
        count = len(found)
        if found.tracker_id is not None:
            id = found.tracker_id
        else:
            id = np.ones(count, int) if found.class_id is None else found.class_id + 1
        if (id < 1).any():
            raise InputError(
                f"ids start at 1, not {id.min()}: add to tracker_id, or drop those rows"
            )
        frames = found.data.get("frame", 0) if frame is None else frame
        xywh = boxes.from_corners(found.xyxy[:, :2], found.xyxy[:, 2:])
        label = [str(name) for name in found.data.get("class_name", [""] * count)]
        return cls(np.broadcast_to(frames, count), id, xywh, found.confidence, label)

    def to_supervision(self, classes: Sequence[str] | None = None) -> Any:
        """As supervision's Detections, which it needs. They usually hold one frame: see `by_frame`.

        `class_id` is the label's place in `classes`, by default among these rows' sorted labels.
        """
        names = sorted(set(self.label)) if classes is None else list(classes)
        if unknown := set(self.label) - set(names):
            raise InputError(f"the label {min(unknown)!r} is not among the classes")
        return importlib.import_module("supervision").Detections(
            xyxy=self.xyxy,
            confidence=self.score.copy(),
            class_id=np.array([names.index(label) for label in self.label], int),
            tracker_id=self.id.copy(),
            data={"class_name": self.label.astype(str), "frame": self.frame.copy()},
        )

    @property
    def xyxy(self) -> Floats:
        """(n, 4): left, top, right and bottom."""
        return boxes.corners(self.xywh)

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, rows: int | slice | ArrayLike) -> Self:
        chosen: Any = [rows] if isinstance(rows, int | np.integer) else rows
        if not isinstance(chosen, slice) and np.ndim(chosen) != 1:
            raise IndexError(
                "Detections take a row's place, a slice, or one list of places or flags"
            )
        part = copy.copy(self)  # The rows were checked once, which costs more than selecting them.
        columns = (column[chosen] for column in self._columns())
        part.frame, part.id, part.xywh, part.score, part.label = columns
        return part

    def __iter__(self) -> Iterator[Sighting]:
        for frame, id, box, score, label in zip(
            *(c.tolist() for c in self._columns()), strict=True
        ):
            yield Sighting(frame, id, tuple(box), score, label)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Detections) and all(
            map(np.array_equal, self._columns(), other._columns(), strict=True)
        )

    def __repr__(self) -> str:
        objects, frames = len(np.unique(self.id)), len(np.unique(self.frame))
        return f"<Detections: {len(self)} boxes of {objects} objects in {frames} frames>"

    def by_frame(self) -> dict[int, Self]:
        """The rows of each frame that has any, in the order of the frames."""
        return self._grouped(self.frame)

    def by_id(self) -> dict[int, Self]:
        """The rows of each object, in the order of the ids."""
        return self._grouped(self.id)

    def _grouped(self, keys: Ints) -> dict[int, Self]:
        return {key: self[rows] for key, rows in row_groups(keys).items()}

    def _columns(self) -> tuple[Array, ...]:
        return self.frame, self.id, self.xywh, self.score, self.label


def row_groups(keys: Ints) -> dict[int, Ints]:
    """The places at which each key stands, in the order of the keys."""
    order = np.argsort(keys, kind="stable")
    values, starts = np.unique(keys[order], return_index=True)
    return dict(zip(values.tolist(), np.split(order, starts)[1:], strict=True))
