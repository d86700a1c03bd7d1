"""The videos that a batch is given, and a folder's name for each."""

import itertools
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from vidglean.errors import InputError
from vidglean.io.atomic import PathLike
from vidglean.io.names import in_natural_order, numbered
from vidglean.io.result_folder import BOXES, DATASET, PREVIEW, REPORT, ResultFolder

VIDEO_SUFFIXES = frozenset(
    {".264", ".265", ".3g2", ".3gp", ".asf", ".avi", ".dav", ".divx", ".dv", ".f4v", ".flv"}
    | {".h264", ".h265", ".hevc", ".ivf", ".m2t", ".m2ts", ".m2v", ".m4v", ".mjpeg", ".mjpg"}
    | {".mkv", ".mod", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".nut", ".ogv", ".qt"}
    | {".rm", ".rmvb", ".tod", ".ts", ".vob", ".webm", ".wmv", ".y4m"}
)
"""What a folder is searched for. A file that is named outright may have any suffix."""
LONGEST_NAME = 240
"""Bytes, of the 255 that file systems allow."""


def holds_videos(path: Path) -> bool:
    """Whether this is a folder of videos, and not a file or a folder of images."""
    return path.is_dir() and any(_search(path))


def videos_in(sources: PathLike | Iterable[PathLike]) -> list[Path]:
    """The sources, each once, with folders of videos opened at any depth."""
    listed = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    if not listed or not all(isinstance(source, str | os.PathLike) for source in listed):
        raise InputError("a batch takes the paths of one or more videos")
    videos: dict[Path, Path] = {}
    for source in map(Path, listed):
        for video in (source.is_dir() and list(_search(source))) or [source]:
            videos.setdefault(_whole(video), video)
    return list(videos.values())


def _search(folder: Path) -> Iterator[Path]:
    """Photographs are passed over. A folder with no video in or below it is left to be one."""
    entries = [e for e in in_natural_order(folder.iterdir()) if not e.name.startswith(".")]
    yield from filter(_is_footage, entries)
    for entry in entries:
        if entry.is_dir() and not entry.is_symlink() and os.access(entry, os.R_OK):
            yield from _search(entry)


def _is_footage(path: Path) -> bool:
    """The results of a batch may lie among its videos."""
    ours = path.name == PREVIEW and path.with_name(BOXES).exists()
    return path.suffix.lower() in VIDEO_SUFFIXES and not path.is_dir() and not ours


def folders_for(videos: list[Path], output: Path) -> list[Path]:
    """A video keeps the folder that holds its results, and never takes another video's.

    That of a video which is gone is free, since the footage may have moved.
    """
    held: dict[Path, Path] = {}
    for folder in sorted(output.glob("*/")):
        if (video := ResultFolder(folder).video()) and video.exists():
            held[folder] = _whole(video)
    own = {video: folder for folder, video in reversed(held.items())}
    paths = list(map(_whole, videos))
    new = [path for path in paths if path not in own]
    names = folder_names(new, [DATASET, REPORT, *(folder.name for folder in held)], beside=own)
    own |= {path: output / name for path, name in zip(new, names, strict=True)}
    return [own[path] for path in paths]


def _whole(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  Links stay apart.


def folder_names(
    videos: list[Path], taken: Sequence[str] = (), beside: Iterable[Path] = ()
) -> list[str]:
    """Each video's stem. Equal ones, here or `beside`, are told apart by folders or suffixes.

    So the names do not depend on the order of the videos.
    """
    paths = list(map(_whole, videos))
    twins = defaultdict(list)
    for path in (*paths, *beside):
        twins[_stem(path).casefold()].append(path)
    names = {}
    for group in twins.values():
        for path, folders in zip(group, _telling_folders(group), strict=True):
            neighbours = sum(other.parent == path.parent for other in group)
            words = [*folders, _stem(path), path.suffix[1:] * (neighbours > 1)]
            name = os.fsencode("-".join(filter(None, words)))
            names[path] = os.fsdecode(name[-LONGEST_NAME:]).strip(". ") or "video"
    ordered = sorted(paths)
    distinct = numbered([*taken, *(names[path] for path in ordered)])[len(taken) :]
    return list(map(dict(zip(ordered, distinct, strict=True)).__getitem__, paths))


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def _telling_folders(paths: list[Path]) -> list[tuple[str, ...]]:
    """Of the folders above each path, those that not all of them share."""
    above = [path.parent.parts[1:] for path in paths]
    levels = zip(*above, strict=False)
    shared = len(list(itertools.takewhile(lambda names: len(set(names)) == 1, levels)))
    return [folders[shared:] for folders in above]
