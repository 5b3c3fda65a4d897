"""Write pictures and films."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._core import checks
from .._core.errors import FileError, InputError
from .._core.files import check_place, replacing

_IMAGES = (".png", ".jpg", ".jpeg", ".webp")
_CONTAINERS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska"}
_BT709 = 1


def as_size(value: Any, name: str) -> tuple[int, int]:
    width, height = checks.pair(value, name)
    if min(width, height) < 1 or width % 1 or height % 1:
        raise checks.wrong(name, "a width and a height in whole pixels", value)
    return int(width), int(height)


def frame_count(seconds: float, fps: float) -> int:
    count = round(checks.positive(seconds, "seconds") * checks.between(0.01, 1000)(fps, "fps"))
    if count < 1:
        raise InputError(f"{seconds:g} seconds at {fps:g} fps is less than one frame")
    return count


def write_image(path: Path, picture: NDArray[np.uint8]) -> None:
    if path.suffix.lower() not in _IMAGES:
        raise FileError(f"{path}: a picture's name must end in .png, .jpg or .webp")
    with replacing(path) as partial:
        Image.fromarray(picture).save(partial, quality=90)


def check_video_name(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse now what would otherwise fail after the work."""
    check_place(path, inputs)
    if path.suffix.lower() not in _CONTAINERS:
        raise FileError(f"{path}: a film's name must end in .mp4, .mov or .mkv")


def write_video(path: Path, frames: Iterable[NDArray[np.uint8]], size: tuple[int, int], fps: float) -> None:
    """H.264, with its colours tagged so that players show them as they were drawn."""
    import av  # it takes a while to import

    check_video_name(path)
    # The usual half-size colour needs even sides.
    pixels = "yuv444p" if size[0] % 2 or size[1] % 2 else "yuv420p"
    with replacing(path) as partial:
        try:
            # As an absolute path, a name with a colon in it is not taken for a protocol.
            name, kind = str(partial.absolute()), _CONTAINERS[path.suffix.lower()]
            with av.open(
                name, "w", kind, container_options={} if kind == "matroska" else {"movflags": "+faststart"}
            ) as container:
                rate = Fraction(fps).limit_denominator(1001)
                stream: Any = container.add_stream("libx264", rate, {"crf": "18", "preset": "veryfast"})
                stream.width, stream.height, stream.pix_fmt = *size, pixels
                codec = stream.codec_context
                codec.colorspace = codec.color_primaries = codec.color_trc = codec.color_range = _BT709
                for picture in frames:
                    frame = av.VideoFrame.from_ndarray(picture, "rgb24")
                    container.mux(stream.encode(frame.reformat(format=pixels, dst_colorspace="ITU709")))
                container.mux(stream.encode())
        except av.FFmpegError as error:
            raise FileError(f"{path}: cannot write it: {error.strerror}") from None
