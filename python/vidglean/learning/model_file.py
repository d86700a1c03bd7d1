"""What a .vgm file holds, and the checks that let any file that loads be run safely."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from vidglean.arrays import Array, Image
from vidglean.choices import Method
from vidglean.errors import InputError
from vidglean.io.archive import read_archive, write_archive
from vidglean.io.atomic import PathLike
from vidglean.learning import palette
from vidglean.learning.appearance import Appearance, Criterion
from vidglean.learning.calibration import HIGHEST_THRESHOLD, Calibration
from vidglean.learning.eigenspace import Eigenspace
from vidglean.learning.grey_appearance import GreyAppearance
from vidglean.learning.recipes import PAPER, Recipe, recipe_of
from vidglean.learning.white_appearance import WhiteAppearance
from vidglean.learning.whitening import Whitening
from vidglean.learning.window import Window

THUMBNAILS = 16
THUMBNAIL_SIDE = 48
MAX_LABEL = 1000
MAX_WINDOW_SIDE = 64
MAX_CELLS = 1024
MAX_VECTORS = 64
MAX_VIEWS = 1024
MAX_ASPECTS = 16
MAX_VALUE = 1000
"""Learned numbers are far smaller, and no product of such numbers overflows."""
MAX_SIZE = 1e5
"""Of an object or a frame, in pixels."""
MAX_TOTAL = 1e12
"""Of what grows with each update."""


class Contents(NamedTuple):
    """The fields of a `Model` that are saved."""

    label: str
    method: Method
    appearance: Appearance
    sides: tuple[float, float]
    frame_side: float
    calibrations: dict[Criterion, Calibration]
    thumbnails: Image


def checked_label(label: object) -> str:
    if not isinstance(label, str) or len(label) > MAX_LABEL:
        raise InputError(f"a label is text of up to {MAX_LABEL} characters")
    if any("\ud800" <= character <= "\udfff" for character in label):
        raise InputError("a label must be valid Unicode")
    return label


def write_model(path: PathLike, model: Contents) -> None:
    appearance = model.appearance
    window, eigenspace = appearance.window, appearance.eigenspace
    fields = {
        "label": model.label,
        "method": model.method,
        "window": [window.width, window.height],
        "object_cells": window.object_cells,
        "sides": model.sides,
        "frame_side": model.frame_side,
        "samples": eigenspace.count,
        "calibrations": [key._asdict() | row._asdict() for key, row in model.calibrations.items()],
    }
    arrays = {
        "mean": eigenspace.mean,
        "basis": eigenspace.basis,
        "scatter": eigenspace.scatter,
        "views": appearance.views,
        "extents": appearance.extents,
        "thumbnails": model.thumbnails,
    }
    if isinstance(appearance, WhiteAppearance):
        arrays |= {"aspects": appearance.aspects, "palettes": appearance.palettes}
        arrays |= {f"whitening_{name}": each for name, each in vars(appearance.whitening).items()}
    write_archive(path, fields, arrays)


def read_model(path: PathLike) -> Contents:
    fields, arrays = read_archive(path)
    try:
        recipe = recipe_of(fields["method"])
        appearance = _appearance(recipe, fields, arrays)
        least, most = (_number("sides", side, 0.1, MAX_SIZE) for side in fields["sides"])
        calibrations = dict(_calibration(appearance, row) for row in fields["calibrations"])
        if any(each.grey and each not in calibrations for each in appearance.CRITERIA):
            raise ValueError("it lacks a threshold")
        shape = range(1, THUMBNAILS + 1), THUMBNAIL_SIDE, THUMBNAIL_SIDE, 3
        return Contents(
            checked_label(fields["label"]),
            recipe.method,
            appearance,
            (least, _number("sides", most, least, MAX_SIZE)),
            _number("frame_side", fields["frame_side"], 1, MAX_SIZE),
            calibrations,
            _array(arrays, "thumbnails", *shape, dtype=np.uint8),
        )
    except KeyError as error:
        raise InputError(f"{path} is not a whole vidglean model: it lacks {error}") from None
    except (TypeError, ValueError) as error:
        raise InputError(f"{path} is not a valid vidglean model: {error}") from None


def _appearance(recipe: Recipe, fields: dict[str, Any], arrays: dict[str, Array]) -> Appearance:
    width, height = (int(_number("window", side, 2, MAX_WINDOW_SIDE)) for side in fields["window"])
    planes, cells = recipe.features.planes, int(_number("window", width * height, 4, MAX_CELLS))
    object_cells = _number("object_cells", fields["object_cells"], 1, MAX_WINDOW_SIDE)
    window = Window(recipe.features, width, height, object_cells)

    basis = _array(arrays, "basis", range(MAX_VECTORS + 1), planes * cells)
    if not np.allclose(basis @ basis.T, np.eye(len(basis)), atol=0.01):
        raise ValueError("its basis is not orthonormal")
    eigenspace = Eigenspace(
        _array(arrays, "mean", planes * cells),
        basis,
        _array(arrays, "scatter", len(basis), low=0, high=MAX_TOTAL),
        int(_number("samples", fields["samples"], 1, MAX_TOTAL)),
    )
    views = _array(arrays, "views", range(1, MAX_VIEWS + 1), len(basis))
    extents = _array(arrays, "extents", len(views), 2, low=1 / MAX_VALUE)
    if recipe is PAPER:
        return GreyAppearance(window, eigenspace, views, extents)
    whitening = Whitening(
        _array(arrays, "whitening_mean", planes, 1),
        _array(arrays, "whitening_spatial", planes, cells, cells),
        _array(arrays, "whitening_mixing", planes, planes),
    )
    aspects = _array(arrays, "aspects", range(1, MAX_ASPECTS + 1), len(basis))
    palettes = _array(arrays, "palettes", range(1, MAX_VIEWS + 1), *palette.SHAPE, low=0)
    return WhiteAppearance(window, eigenspace, views, extents, whitening, aspects, palettes)


def _calibration(appearance: Appearance, row: dict[str, Any]) -> tuple[Criterion, Calibration]:
    known = appearance.CRITERIA
    named = Criterion._make(row[name] for name in Criterion._fields)
    if named not in known:
        raise ValueError("a threshold is for an unknown measure")
    return known[known.index(named)], Calibration(
        _number("threshold", row["threshold"], 0, HIGHEST_THRESHOLD),
        _number("typical", row["typical"], 0, MAX_VALUE),
        _number("recall", row["recall"], 0, 1),
        _number("false_boxes", row["false_boxes"], 0, MAX_VALUE),
        int(_number("frames", row["frames"], 0, MAX_VALUE)),
    )


def _number(name: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, int | float) or not low <= value <= high:
        raise ValueError(f"its {name} must be a number from {low:g} to {high:g}")
    return float(value)


def _array(
    arrays: Mapping[str, Array],
    name: str,
    *shape: int | range,
    dtype: type = np.float32,
    low: float = -MAX_VALUE,
    high: float = MAX_VALUE,
) -> Array:
    array = arrays[name]
    fits = array.ndim == len(shape) and all(
        length in wanted if isinstance(wanted, range) else length == wanted
        for length, wanted in zip(array.shape, shape, strict=True)
    )
    if not fits or array.dtype != dtype:
        raise ValueError(f"its {name} cannot be {array.dtype} of the shape {array.shape}")
    if not ((low <= array) & (array <= high)).all():
        raise ValueError(f"its {name} must be from {low:g} to {high:g}")
    return array
