import os
import re

import av
import cv2
import numpy as np
import pytest

import vidglean as vg
from media import FRAMES, RED, SIZE, encode, shows_the_square, square_frames
from vidglean.io.decoder import Decoder
from vidglean.io.encoder import write_video

INDEX_FIRST = {"movflags": "faststart"}
KINDS = {
    "h264.mp4": {"muxer": INDEX_FIRST},
    "fragments.mp4": {"muxer": {"movflags": "frag_keyframe+empty_moov"}},
    "hevc.mov": {"codec": "libx265", "pix_fmt": "yuv420p10le", "muxer": INDEX_FIRST},
    "prores.mov": {"codec": "prores", "pix_fmt": "yuv422p10le", "muxer": INDEX_FIRST},
    "h264.mkv": {},
    "ffv1.mkv": {"codec": "ffv1", "pix_fmt": "yuv444p"},
    "vp9.webm": {"codec": "libvpx-vp9"},
    "mjpeg.avi": {"codec": "mjpeg", "pix_fmt": "yuvj420p"},
    "mpeg4.avi": {"codec": "mpeg4"},
    "h264.avi": {},
    "h264.flv": {},
}
WITHOUT_LENGTH = {
    "live.mkv": {"muxer": {"live": "1"}},
    "h264.ts": {},
    "mpeg2.mpg": {"codec": "mpeg2video"},
    "raw.h264": {},
    "raw.m2v": {"codec": "mpeg2video"},
    "wmv2.wmv": {"codec": "wmv2"},
    "raw.y4m": {"codec": "rawvideo"},
}


def read_until_damage(path):
    frames = []
    with pytest.raises(vg.InputError, match=re.escape(path.name)) as raised:
        frames.extend(vg.Video(path))
    if frames:
        assert raised.type is vg.DamagedVideoError
        assert f"after frame {len(frames) - 1}, the last good one" in str(raised.value)
    return frames


def packet_spans(path):
    with av.open(str(path)) as container:
        return [(p.pos, p.size) for p in container.demux(video=0) if p.size]


def assert_whole(path):
    frames = list(vg.Video(path))
    assert len(frames) == FRAMES
    assert shows_the_square(frames)


@pytest.mark.parametrize(("name", "settings"), (KINDS | WITHOUT_LENGTH).items())
def test_containers_and_codecs_give_the_same_frames(tmp_path, name, settings):
    assert_whole(encode(tmp_path / name, **settings))


@pytest.mark.parametrize(("name", "settings"), KINDS.items())
def test_a_cut_file_never_passes_for_a_short_one(tmp_path, name, settings):
    path = encode(tmp_path / name, **settings)
    content, spans = path.read_bytes(), packet_spans(path)
    for start, size in [spans[12]] if name.endswith(".flv") else [spans[12], spans[-1]]:
        for end in (start, start + size // 2):
            path.write_bytes(content[:end])
            frames = read_until_damage(path)
            assert 5 <= len(frames) < FRAMES
            assert shows_the_square(frames)


@pytest.mark.parametrize("name", ["h264.mp4", "h264.mkv", "vp9.webm", "mpeg4.avi", "h264.flv"])
def test_a_download_that_left_zeros_is_damaged(tmp_path, name):
    path = encode(tmp_path / name, **KINDS[name])
    content = path.read_bytes()
    path.write_bytes(content[: packet_spans(path)[12][0]].ljust(len(content), b"\0"))
    frames = read_until_damage(path)
    assert len(frames) >= 5
    assert shows_the_square(frames)


@pytest.mark.parametrize("name", ["h264.mp4", "h264.mkv", "h264.ts", "mpeg4.avi"])
def test_a_hole_in_the_middle_is_damage(tmp_path, rng, name):
    noisy = [cv2.add(f, rng.integers(0, 40, f.shape, np.uint8)) for f in square_frames()]
    path = encode(tmp_path / name, noisy, **KINDS.get(name, {}))
    content, (start, size) = bytearray(path.read_bytes()), packet_spans(path)[9]
    content[start + size // 2 : start + size // 2 + 400] = bytes(400)
    path.write_bytes(content)
    assert shows_the_square(read_until_damage(path))


def key_frames_every(count):
    return lambda stream: setattr(stream.codec_context, "gop_size", count)


@pytest.mark.parametrize("filling", [b"\0", b"\xff"])
@pytest.mark.parametrize(
    "name", ["ffv1.mkv", "vp9.webm", "h264.mkv", "mjpeg.avi", "h264.flv", "fragments.mp4"]
)
def test_whole_frames_lost_in_the_middle_are_damage(tmp_path, name, filling):
    """FFmpeg finds its way to the next key frame, and the video would just be shorter."""
    path = encode(tmp_path / name, square_frames(30), prepare=key_frames_every(5), **KINDS[name])
    content, spans = bytearray(path.read_bytes()), packet_spans(path)
    first, last = sum(spans[9]) + 4 * name.endswith(("mkv", "webm")), spans[13][0]
    content[first:last] = filling * (last - first)
    path.write_bytes(content)
    frames = read_until_damage(path)
    assert 5 <= len(frames) <= 10
    assert shows_the_square(frames)


def test_a_wmv_file_with_a_hole_or_no_end_is_damaged(tmp_path, rng):
    noisy = [cv2.add(f, rng.integers(0, 40, f.shape, np.uint8)) for f in square_frames()]
    path = encode(tmp_path / "clip.wmv", noisy, "wmv2")
    assert_whole(path)
    content, spans = path.read_bytes(), packet_spans(path)
    first, last = spans[9][0], spans[13][0]
    for damaged in (content[:first], content[:first] + bytes(last - first) + content[last:]):
        path.write_bytes(damaged)
        assert 5 <= len(read_until_damage(path)) <= 9


LEAPS = {
    "h264.mp4": {},
    "open.mp4": {"codec": "libx265"},
    "sound.mkv": {"sound_seconds": 4},
    "live.mkv": {"muxer": {"live": "1"}},
    "trimmed.mp4": {"times": range(-7, 83)},
    "uneven.mp4": {"times": [*range(45), *range(100, 235, 3)]},
    "vp9.webm": {"codec": "libvpx-vp9"},
    "h264.ts": {},
    "mpeg4.avi": {"codec": "mpeg4"},
}


@pytest.mark.parametrize(("name", "settings"), LEAPS.items())
def test_a_late_start_gives_the_frames_that_reading_from_0_does(tmp_path, name, settings):
    path = encode(tmp_path / name, square_frames(90), prepare=key_frames_every(12), **settings)
    whole = list(vg.Video(path))
    for start in (30, 35, 36, 37, 59, len(whole) - 1):
        frames = list(vg.Video(path, start, step=7))
        assert [frame.number for frame in frames] == list(range(start, len(whole), 7))
        assert all(np.array_equal(image, whole[number].image) for number, image in frames)
    leapt_to, _ = next(Decoder(path).read(59))
    assert leapt_to == 0 if name.endswith(("ts", "avi")) else 47 <= leapt_to <= 59
    with pytest.raises(vg.InputError, match=f"has {len(whole)} frames, so none from 500"):
        list(vg.Video(path, 500))


def test_a_late_start_still_meets_the_damage(tmp_path):
    path = tmp_path / "cut.mp4"
    encode(path, square_frames(90), prepare=key_frames_every(12), muxer=INDEX_FIRST)
    path.write_bytes(path.read_bytes()[: packet_spans(path)[70][0] + 5])
    last_good = len(read_until_damage(path)) - 1
    for start in (50, 80):
        with pytest.raises(vg.DamagedVideoError, match=f"after frame {last_good},"):
            list(vg.Video(path, start))


def test_a_huge_frame_is_refused_from_its_header(tmp_path):
    (tmp_path / "huge.y4m").write_bytes(b"YUV4MPEG2 W20000 H2 F25:1 C420jpeg\nFRAME\n")
    with pytest.raises(vg.InputError, match=r"huge\.y4m is too large: .* 16384"):
        vg.Video(tmp_path / "huge.y4m")


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv420p10le", "yuv422p10le"])
@pytest.mark.parametrize("width", [160, 166, 176])
def test_every_pixel_is_converted_as_the_standard_says(tmp_path, width, pix_fmt):
    ramp = np.linspace((20, 200, 60), (220, 40, 180), width).astype(np.uint8)
    path = encode(tmp_path / "ramp.mkv", [np.tile(ramp, (34, 1, 1))], "ffv1", pix_fmt)
    ((_, image),) = vg.Video(path)
    assert image.flags.c_contiguous
    assert np.abs(image - ramp.astype(int)).max() <= 6


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".flv", ".ts", ".avi"])
@pytest.mark.parametrize(
    "settings",
    [
        {"sound_seconds": 3},
        {"times": [*range(10), *range(60, 69), 200]},
        {"times": range(500, 500 + FRAMES)},
    ],
    ids=["longer sound", "uneven times", "late start"],
)
def test_a_sound_file_is_not_called_damaged(tmp_path, suffix, settings):
    assert_whole(encode(tmp_path / f"clip{suffix}", **settings))


def test_an_edit_list_hides_frames(tmp_path):
    frames = square_frames()
    assert_whole(encode(tmp_path / "trimmed.mp4", frames[-5:] + frames, times=range(-5, FRAMES)))


def test_a_cameras_trailer_is_not_damage(tmp_path):
    path = encode(tmp_path / "clip.mp4")
    path.write_bytes(path.read_bytes() + b"SEFH trailer of a phone")
    assert_whole(path)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_frames_come_upright(tmp_path, degrees, mirrored):
    stored = [np.rot90(f[:, :: -1 if mirrored else 1], -degrees // 90) for f in square_frames()]
    path = encode(
        tmp_path / "phone.mov",
        stored,
        prepare=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored),
    )
    assert vg.Video(path).size == SIZE
    assert_whole(path)


def test_odd_sizes_are_kept(tmp_path):
    path = encode(tmp_path / "odd.webm", square_frames(size=(161, 119)), "libvpx-vp9")
    assert vg.Video(path).size == (161, 119)
    assert_whole(path)


def test_a_change_of_size_is_scaled_to_the_first(tmp_path):
    frames = square_frames()
    first = encode(tmp_path / "a.h264", frames[:10]).read_bytes()
    larger = [cv2.resize(image, (320, 240)) for image in frames[10:]]
    (tmp_path / "both.h264").write_bytes(first + encode(tmp_path / "b.h264", larger).read_bytes())
    assert_whole(tmp_path / "both.h264")


def flat_clip(path, luma, blue, red, **tags):
    """Ten-bit planes are given, so that no conversion of the library's stands in the truth."""
    planes = np.full((64, 64, 3), (luma, blue, red)).round().astype(np.uint16)

    def tag(stream):
        for name, value in tags.items():
            setattr(stream.codec_context, name, value)

    encode(path, [planes] * 2, "libx265", "yuv444p10le", source="yuv444p10le", prepare=tag)
    return next(iter(vg.Video(path))).image[32, 32]


def ycbcr(bgr, red_share, blue_share):
    luma = np.dot(bgr, (blue_share, 1 - red_share - blue_share, red_share))
    blue, red = (bgr[0] - luma) / (2 - 2 * blue_share), (bgr[2] - luma) / (2 - 2 * red_share)
    return 64 + 876 * luma, 512 + 896 * blue, 512 + 896 * red


def test_the_colour_matrix_is_the_files_own(tmp_path):
    planes = ycbcr(np.divide(RED, 255), 0.2126, 0.0722)
    assert flat_clip(tmp_path / "hd.mp4", *planes, colorspace=1) == pytest.approx(RED, abs=3)


@pytest.mark.parametrize(("transfer", "grey", "white"), [(16, 0.38, 0.58), (18, 0.38, 0.75)])
def test_hdr_looks_like_ordinary_video(tmp_path, transfer, grey, white):
    """The signals are those that BT.2408 gives for a grey card (26 nits) and white (203)."""
    tags = {"colorspace": 9, "color_primaries": 9, "color_trc": transfer}
    card, paper, lamp, colour = (
        flat_clip(tmp_path / "hdr.mp4", *ycbcr(signal, 0.2627, 0.0593), **tags)
        for signal in ([grey] * 3, [white] * 3, [0.95] * 3, [0.3, 0.3, 0.5])
    )
    assert card == pytest.approx([255 * (26 / 203) ** (1 / 2.4)] * 3, abs=4)
    assert 225 < paper.min() <= paper.max() < lamp.min()
    assert colour[2] > 2 * colour[1]


@pytest.mark.parametrize("bits", [10, 12, 16])
@pytest.mark.parametrize("colour", [False, True])
def test_deep_frames_keep_one_scale_wherever_reading_starts(tmp_path, bits, colour):
    shape = (32, 32, 3) if colour else (32, 32)
    images = [np.full(shape, level << (bits - 8), np.uint16) for level in [10] * 5 + [200] * 25]
    stored, source = ("gbrp16le", "rgb48le") if colour else ("gray16le", "gray16le")
    path = encode(tmp_path / "lab.mkv", images, "ffv1", stored, source=source)
    assert [image.max() for _, image in vg.Video(path, stop=7)] == [10] * 5 + [200] * 2


@pytest.mark.parametrize(
    "name", ["12:30.mp4", "-a b%03d#?.mp4", "日本語 é.MP4", "no suffix", os.fsdecode(b"\xe9.mp4")]
)
def test_any_file_name_is_read(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "clip.mp4").rename(name)
    assert_whole(name)


def test_tags_in_another_encoding_do_no_harm(tmp_path):
    path = encode(tmp_path / "a.mkv", prepare=lambda stream: stream.metadata.update(title="cafe"))
    path.write_bytes(path.read_bytes().replace(b"cafe", b"caf\xe9"))
    assert_whole(path)


def test_what_is_no_video_is_named_with_the_cause(tmp_path):
    (tmp_path / "unfinished.mp4").write_bytes(encode(tmp_path / "a.mp4").read_bytes()[:1500])
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("some words\n" * 500)
    os.mkfifo(tmp_path / "pipe")
    for name, cause in {
        "unfinished.mp4": "index was never written",
        "empty.mp4": "not a video",
        "notes.txt": "no picture",
        "pipe": "pipe",
        "absent.mp4": "no such file",
    }.items():
        with pytest.raises(vg.InputError, match=f"{name}.*{cause}"):
            vg.Video(tmp_path / name)


def test_written_video_reads_back_in_its_colours(tmp_path):
    write_video(tmp_path / "out.mp4", square_frames(), SIZE, 30000 / 1001, crf=10)
    clip = vg.Video(tmp_path / "out.mp4")
    assert clip.fps == pytest.approx(29.97, abs=0.01)
    assert next(iter(clip)).image[42, 22] == pytest.approx(RED, abs=4)
