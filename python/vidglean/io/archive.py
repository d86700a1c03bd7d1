"""The container of a model: an uncompressed ZIP of manifest.json and float32 .npy arrays.

Nothing in it is code, and nothing is allocated that the file's own size does not justify.
"""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from vidglean.arrays import Floats
from vidglean.errors import InputError
from vidglean.io.atomic import PathLike, replacing

FORMAT = "vidglean-model"
FORMAT_VERSION = 1
MAX_BYTES = 256 * 2**20
MANIFEST = "manifest.json"
DTYPE = np.dtype("<f4")


def write_archive(path: PathLike, fields: Mapping[str, Any], arrays: Mapping[str, Floats]) -> None:
    shapes = {name: array.shape for name, array in arrays.items()}
    manifest = {"format": FORMAT, "format_version": FORMAT_VERSION, **fields, "arrays": shapes}
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        # A ZipInfo of our own has a fixed date, so equal models are equal files.
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps(manifest, indent=1))
        for name, array in arrays.items():
            content = io.BytesIO()
            np.lib.format.write_array(content, np.ascontiguousarray(array, DTYPE), (1, 0))
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getvalue())


def read_archive(path: PathLike) -> tuple[dict[str, Any], dict[str, Floats]]:
    """The manifest and the arrays."""
    try:
        size = Path(path).stat().st_size
        if size > MAX_BYTES:
            raise InputError(f"{path} is not a model: it is larger than {MAX_BYTES // 2**20} MiB")
        content = io.BytesIO(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    try:
        with zipfile.ZipFile(content) as archive:
            members = archive.infolist()
            if any(member.compress_type != zipfile.ZIP_STORED for member in members):
                raise ValueError("it is compressed")
            if sum(member.compress_size for member in members) > size:
                raise ValueError("its members overlap")
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] != FORMAT:
                raise ValueError("its manifest names another format")
            if manifest["format_version"] > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {manifest['format_version']}, and this vidglean "
                    f"reads up to {FORMAT_VERSION}: upgrade vidglean"
                )
            return manifest, {
                name: _array(archive.read(f"{name}.npy"), tuple(shape))
                for name, shape in manifest["arrays"].items()
            }
    except InputError:
        raise
    except Exception as error:  # zipfile, json and numpy each have many ways to refuse bad bytes.
        raise InputError(f"{path} is damaged, or is not a vidglean model: {error}") from None


def _array(content: bytes, shape: tuple[int, ...]) -> Floats:
    file = io.BytesIO(content)
    np.lib.format.read_magic(file)
    if np.lib.format.read_array_header_1_0(file) != (shape, False, DTYPE):
        raise ValueError("an array is not what the manifest says")
    if len(content) - file.tell() != math.prod(shape) * DTYPE.itemsize:
        raise ValueError("an array has the wrong length")
    array: Floats = np.frombuffer(content, DTYPE, offset=file.tell()).reshape(shape).copy()
    if not np.isfinite(array).all():
        raise ValueError("an array is not finite")
    return array
