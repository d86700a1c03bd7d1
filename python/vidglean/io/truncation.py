"""Tells from a container's own sizes whether its end is missing. FFmpeg just stops there."""

from pathlib import Path
from typing import BinaryIO


def missing_bytes(path: Path, format_name: str) -> int:
    """How much longer an MP4, Matroska or AVI file says it is; 0 for other formats."""
    size = path.stat().st_size
    with path.open("rb") as file:
        match format_name:
            case "mov":
                end = _mp4_end(file, size)
            case "matroska":
                end = _matroska_end(file)
            case "avi":
                end = _avi_end(file)
            case _:
                end = 0
    return max(end - size, 0)


def _mp4_end(file: BinaryIO, size: int) -> int:
    """Only boxes of media count, since cameras append trailers that are no boxes at all."""
    place = end = 0
    while place + 8 <= size:
        file.seek(place)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        if length == 1:
            length = int.from_bytes(header[8:])
        if length < 8:
            break
        place += length
        if header[4:8] in (b"mdat", b"moof"):
            end = place
    return end


def _matroska_end(file: BinaryIO) -> int:
    for _ in ("EBML header", "Segment"):
        start = file.read(5)[4:]  # After a four-byte id, leading zeros give the size's own length.
        width = 9 - int.from_bytes(start).bit_length()
        unknown = 2 ** (7 * width) - 1
        length = int.from_bytes(start + file.read(width - 1)) & unknown
        if length == unknown:
            return 0  # It was written as a live stream.
        end = file.tell() + length
        file.seek(min(end, 2**32))
    return end


def _avi_end(file: BinaryIO) -> int:
    end = 0
    while (header := file.read(8)).startswith(b"RIFF") and header[4:] != b"\xff" * 4:
        end = file.tell() + int.from_bytes(header[4:], "little")
        file.seek(end + end % 2)
    return end


def ends_in_zeros(path: Path) -> bool:
    """As does a download that reserved its space and was interrupted."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 64, 0))
        return not any(file.read())
