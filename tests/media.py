"""Generated videos with one right answer, and a way to call the command line."""

import contextlib
import io
import sys
from fractions import Fraction
from unittest import mock

import av
import cv2
import numpy as np

import vidglean as vg
from vidglean.cli import main

SIZE, SIDE, FRAMES = (160, 120), 24, 20
RED = (40, 40, 220)


def square_box(number):
    return 10 + 4 * (number % 30), 30, SIDE, SIDE


def square_frames(count=FRAMES, size=SIZE):
    """A red square that moves right over a grey texture."""
    noise = np.random.default_rng(0).integers(70, 130, (12, 16, 1), np.uint8).repeat(3, 2)
    ground = cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)
    frames = [ground.copy() for _ in range(count)]
    for number, image in enumerate(frames):
        x, y, w, h = square_box(number)
        image[y : y + h, x : x + w] = RED
    return frames


def square_truth(count=FRAMES, label=""):
    boxes = [square_box(number) for number in range(count)]
    return vg.Detections(range(count), [1] * count, boxes, label=[label] * count)


def red_box(image):
    return cv2.boundingRect((image[..., 2].astype(int) - image[..., 1] > 90).astype(np.uint8))


def shows_the_square(frames):
    return all(np.allclose(red_box(image), square_box(number), atol=2) for number, image in frames)


def encode(
    path,
    images=None,
    codec="libx264",
    pix_fmt="yuv420p",
    *,
    source="bgr24",
    times=None,
    sound_seconds=0,
    muxer=None,
    prepare=lambda stream: None,
):
    """Write at 25 frames a second, or at these `times` in 25ths. `prepare` may tag the stream."""
    images = square_frames() if images is None else images
    with av.open(str(path), "w", options=muxer or {}) as container:
        options = {"x265-params": "log-level=none:crf=10"} if codec == "libx265" else {}
        stream = container.add_stream(codec, 25, options)
        context = stream.codec_context
        context.height, context.width = images[0].shape[:2]
        context.pix_fmt = pix_fmt
        context.bit_rate = 0 if codec.startswith("libx26") else 2_000_000
        prepare(stream)
        sound = container.add_stream("aac", 44100, layout="mono") if sound_seconds else None
        for time, image in zip(times or range(len(images)), images, strict=True):
            frame = _frame(image, source)
            frame.pts, frame.time_base = time, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if sound:
            silence = np.zeros((1, 44100 * sound_seconds), np.float32)
            samples = av.AudioFrame.from_ndarray(silence, "fltp", "mono")
            samples.sample_rate, samples.pts = 44100, 0
            container.mux(sound.encode(samples) + sound.encode())
    return path


def _frame(image, source):
    if source != "yuv444p10le":
        return av.VideoFrame.from_ndarray(np.ascontiguousarray(image), source)
    frame = av.VideoFrame(image.shape[1], image.shape[0], source)
    for plane, values in zip(frame.planes, cv2.split(image), strict=True):
        plane.update(values)
    return frame


def command(*arguments):
    """Run `vidglean ARGUMENTS` here. Returns its error message, or None, and its output."""
    output = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with (
        mock.patch.object(sys, "argv", ["vidglean", *map(str, arguments)]),
        contextlib.redirect_stdout(output),
    ):
        try:
            main()
        except SystemExit as stop:
            error = stop.code or None
    return error, output.buffer.getvalue().decode()
