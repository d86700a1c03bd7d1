"""Finds damage from a container's own sizes. FFmpeg stops or skips there, and says nothing."""

import mmap
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

LONGEST_HEADER = 16
"""Bytes from the start of an element to where FFmpeg says that its packet is."""
MATROSKA_PARENTS = (b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75", b"\xa0")
"""The ids of Segment, Cluster and BlockGroup, which hold the frames."""
FLV_TAGS = (8, 9, 18)
"""Sound, picture and script."""
ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
ASF_PACKET_START = b"\x82\0\0"


def missing_bytes(path: Path, format_name: str) -> int:
    """How much longer an MP4, Matroska, AVI or WMV file says it is; 0 for other formats."""
    size = path.stat().st_size
    with path.open("rb") as file:
        match format_name:
            case "mov":
                end = _mp4_end(file, size)
            case "matroska":
                end = _matroska_end(file)
            case "avi":
                end = _avi_end(file)
            case "asf":
                end = _asf_field(file, 40, 8)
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


def has_stranded_fragments(path: Path) -> bool:
    """Whether an MP4 in fragments goes on behind a box that cannot be read."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(b"\0\0\0\x10mfhd", _mp4_end(file, len(content))) >= 0


def _matroska_end(file: BinaryIO) -> int:
    end = 0
    for _ in ("EBML header", "Segment"):
        start = file.read(5)[4:]  # After a four-byte id, leading zeros give the size's own length.
        width = 9 - int.from_bytes(start).bit_length()
        unknown = (1 << 7 * width) - 1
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


def _asf_field(file: BinaryIO, offset: int, width: int) -> int:
    """From the File Properties; 0 if there are none, or the file was written as a broadcast."""
    file.seek(0)
    header = file.read(2**16)
    place = header.find(ASF_PROPERTIES)
    if place < 0 or int.from_bytes(header[place + 88 : place + 89]) & 1:
        return 0
    return int.from_bytes(header[place + offset : place + offset + width], "little")


def ends_in_zeros(path: Path) -> bool:
    """As does a download that reserved its space and was interrupted."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 64, 0))
        return not any(file.read())


class Chain:
    """The elements of a Matroska, AVI, FLV or WMV file, each saying where the next begins."""

    def __init__(self, path: Path, format_name: str) -> None:
        self._path, self._length_of = path, _measure(path, format_name)
        self._place = self._last = 0

    def breaks_between(self, earlier: int, later: int) -> bool:
        """Whether it leads to the packet at `earlier`, but not to the one at `later`."""
        if self._length_of is None:
            return False
        with self._path.open("rb") as file:
            while self._place < later - LONGEST_HEADER:
                file.seek(self._place)
                self._last, length = self._place, self._length_of(file.read(LONGEST_HEADER))
                if not length:
                    break
                self._place += length
        reaches = later - LONGEST_HEADER <= self._place <= later
        return not reaches and self._last >= earlier - LONGEST_HEADER


def _measure(path: Path, format_name: str) -> Callable[[bytes], int] | None:
    if format_name != "asf":
        return {"matroska": _matroska_length, "avi": _avi_length, "flv": _flv_length}.get(
            format_name
        )
    with path.open("rb") as file:
        first_packet = int.from_bytes(file.read(24)[16:], "little") + 50  # Two headers.
        packet = _asf_field(file, 92, 4)
        file.seek(min(first_packet, 2**32))
        if not packet or file.read(3) != ASF_PACKET_START:  # The mark is optional.
            return None
        file.seek(0)
        lengths = {file.read(3): first_packet, ASF_PACKET_START: packet}
    return lambda header: lengths.get(header[:3], 0)


def _matroska_length(header: bytes) -> int:
    """Up to the next element, which for a parent is its first child; 0 if this is none."""
    id_width = 9 - int.from_bytes(header[:1]).bit_length()
    width = 9 - int.from_bytes(header[id_width : id_width + 1]).bit_length()
    if id_width > 4 or width > 8 or header[0] == 0xFF:
        return 0
    content = int.from_bytes(header[id_width : id_width + width]) % 2 ** (7 * width)
    return id_width + width + (0 if header[:id_width] in MATROSKA_PARENTS else content)


def _avi_length(header: bytes) -> int:
    if header.startswith((b"RIFF", b"LIST")):
        return 12
    content = int.from_bytes(header[4:8], "little")
    return 8 + content + content % 2 if header[:4].replace(b" ", b"").isalnum() else 0


def _flv_length(header: bytes) -> int:
    if header.startswith(b"FLV"):
        return int.from_bytes(header[5:9]) + 4
    return 11 + int.from_bytes(header[1:4]) + 4 if header and header[0] in FLV_TAGS else 0
