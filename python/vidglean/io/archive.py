"""The container of a model: an uncompressed ZIP of manifest.json and .npy arrays.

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

from vidglean.arrays import Array
from vidglean.errors import InputError
from vidglean.io.atomic import PathLike, replacing

FORMAT = "vidglean-model"
FORMAT_VERSION = 1
MAX_BYTES = 8 * 2**20
"""A model takes under 1 MiB, however much it has learned."""
MAX_MEMBERS = 64
MANIFEST = "manifest.json"
DTYPES: dict[str, np.dtype[Any]] = {"float32": np.dtype("<f4"), "uint8": np.dtype("u1")}


def write_archive(path: PathLike, fields: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    """Arrays that are not uint8 are saved as float32."""
    types = {name: "uint8" if a.dtype == np.uint8 else "float32" for name, a in arrays.items()}
    listed = {name: {"dtype": types[name], "shape": a.shape} for name, a in arrays.items()}
    manifest = {"format": FORMAT, "format_version": FORMAT_VERSION, **fields, "arrays": listed}
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        # A ZipInfo of our own has a fixed date, so equal models are equal files.
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps(manifest, indent=1))
        for name, array in arrays.items():
            content = io.BytesIO()
            packed = np.ascontiguousarray(array, DTYPES[types[name]])
            np.lib.format.write_array(content, packed, (1, 0))
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getvalue())


def read_archive(path: PathLike) -> tuple[dict[str, Any], dict[str, Array]]:
    """The manifest and the arrays."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is not a vidglean model: it is over {MAX_BYTES // 2**20} MiB")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_members(archive.infolist(), len(content))
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] != FORMAT:
                raise ValueError("its manifest names another format")
            version = manifest["format_version"]
            if type(version) is not int or version < 1:
                raise ValueError("its format version is not a number from 1")
            if version > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {version}, and this vidglean reads up to "
                    f"{FORMAT_VERSION}: upgrade vidglean"
                )
            return manifest, {
                name: _array(archive.read(f"{name}.npy"), DTYPES[row["dtype"]], tuple(row["shape"]))
                for name, row in manifest["arrays"].items()
            }
    except InputError:
        raise
    except Exception as error:  # zipfile, json and numpy each have many ways to refuse bad bytes.
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path} is damaged, or is not a vidglean model: {cause:.200}") from None


def _check_members(members: list[zipfile.ZipInfo], size: int) -> None:
    if len(members) > MAX_MEMBERS:
        raise ValueError(f"it has over {MAX_MEMBERS} members")
    if any(member.compress_type != zipfile.ZIP_STORED for member in members):
        raise ValueError("it is compressed")
    if sum(member.compress_size for member in members) > size:
        raise ValueError("its members overlap")


def _array(content: bytes, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Array:
    file = io.BytesIO(content)
    np.lib.format.read_magic(file)
    if np.lib.format.read_array_header_1_0(file) != (shape, False, dtype):
        raise ValueError("an array is not what the manifest says")
    if len(content) - file.tell() != math.prod(shape) * dtype.itemsize:
        raise ValueError("an array has the wrong length")
    return np.frombuffer(content, dtype, offset=file.tell()).reshape(shape).copy()
