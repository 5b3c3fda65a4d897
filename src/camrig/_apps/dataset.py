"""Film numbered pictures, with the depths, object ids and poses that NeRF and splatting tools read."""

import contextlib
import dataclasses
import json
import warnings
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import View
from .._core.errors import FileError, InputError
from .._core.files import make_folder, replacing
from ..paths import from_views
from ..paths._formats import colmap, transforms
from ..paths._formats.common import Target
from .image_sequence import Numbering, is_finished, is_ours, is_whole, sweep_up, write_png
from .takes import Take

_POINT_FRAMES, _POINTS_A_FRAME = 12, 5000
_MOST_IN_PNG = 65535
_FILMED = "camrig_filmed"


@dataclasses.dataclass(frozen=True)
class Extras:
    """`depth` is "npy", "png" or None."""

    depth: str | None = None
    ids: bool = False
    poses: Collection[str] = ()

    def __bool__(self) -> bool:
        return bool(self.depth or self.ids or self.poses)


def film_sequence(
    take: Take, frames: range, names: Numbering, extras: Extras, stamp: str, progress: Callable[[int, int], object]
) -> int:
    """Returns how many of the frames were there already. The poses are those of the whole film."""
    game, root = take.game, names.root
    suffixes = {"depth": f".{extras.depth}"} if extras.depth else {}
    suffixes |= {"ids": ".png" if len(game.scene.objects) < _MOST_IN_PNG else ".npy"} if extras.ids else {}
    _check_root(root, extras, [root / names.name(frame) for frame in frames])
    for folder, suffix in (suffixes | {names.folder: ".png"}).items():
        make_folder(root / folder)
        sweep_up(root / folder, {names.name(frame, "", suffix) for frame in frames})
    if extras.ids:
        listed = {"0": None} | {str(n): item.name for n, item in enumerate(game.scene.objects, 1)}
        listed |= {str(len(listed)): "(the player and the car)"} if hasattr(game, "cast") else {}
        with replacing(root / "ids.json") as partial:
            partial.write_text(json.dumps(listed, indent=2) + "\n", encoding="utf-8")

    views, points, kept = [], [], 0
    sampled = set(np.linspace(0, take.count - 1, _POINT_FRAMES).round().tolist()) if extras.poses else set()
    for frame in range(take.count) if extras.poses else frames:
        files = {kind: root / names.name(frame, kind, suffix) for kind, suffix in suffixes.items()}
        image = root / names.name(frame)
        wanted = frame in frames and not (is_finished(image, stamp) and all(map(is_whole, files.values())))
        view = take.go_to(frame)
        if extras.poses:
            if view.lens.ortho_height is not None:
                raise InputError("--poses needs a perspective camera, and this one is orthographic")
            views.append(view)
        if wanted or frame in sampled:
            picture = game.render()
            labels = dict(zip(("depth", "ids"), game._labels(), strict=True)) if extras else {}
            if frame in sampled:
                points.append(_points(view, picture, labels["depth"], frame))
        if wanted:
            for kind, file in files.items():
                _write_labels(file, labels[kind])
            write_png(image, picture, stamp)  # last, as it says that the frame is done
        if frame in frames:
            kept += not wanted
            progress(frame - frames.start + 1, len(frames))
    if extras.poses:
        _write_poses(views, np.vstack(points), take.fps, names, extras)
    elif kept < len(frames) and any((root / name).exists() for name in ("transforms.json", "sparse")):
        warnings.warn(f"{root}: the poses in it are left from another run; to renew them, give --poses", stacklevel=2)
    if (root / names.name(take.count)).exists():
        warnings.warn(f"{root}: frames from {take.count} on are left from a longer film", stacklevel=2)
    return kept


def _check_root(root: Path, extras: Extras, images: list[Path]) -> None:
    """An earlier film may be written over, but not somebody's photographs or reconstruction."""

    def marked(file: Path, mark: str) -> bool:
        with contextlib.suppress(OSError), file.open("rb") as stream:
            return mark.encode() in stream.read(4096)
        return False

    model, theirs = root / "sparse" / "0", [image for image in images if image.exists() and not is_ours(image)]
    if "transforms" in extras.poses and not marked(root / "transforms.json", _FILMED):
        theirs += [file for name in ("transforms.json", "points.ply") if (file := root / name).exists()]
    if "colmap" in extras.poses:
        ours = marked(model / "images.txt", colmap.FILMED)
        theirs += [
            f for name in colmap.MODEL_FILES if (f := model / name).exists() and not (ours and f.suffix == ".txt")
        ]
    if theirs:
        raise FileError(f"{theirs[0]}: camrig did not film this, and will not write over it; choose another folder")


def _write_labels(file: Path, values: NDArray[Any]) -> None:
    if file.suffix == ".npy":
        with replacing(file) as partial, partial.open("wb") as stream:
            np.save(stream, values)
        return
    if values.dtype.kind == "f":
        values = np.round(values * 1000)
        if (beyond := (values > _MOST_IN_PNG) | (values < 0)).any():
            warnings.warn(
                "a PNG holds depths up to 65.535, so others are 0; --depth-format npy holds all", stacklevel=2
            )
            values[beyond] = 0
    write_png(file, values.astype(np.uint16))


def _points(view: View, picture: NDArray[np.uint8], depths: NDArray[Any], seed: int) -> NDArray[Any]:
    """Some of what a frame sees, as rows of position and colour: splatting starts from such points."""
    rows, columns = np.nonzero(depths)
    chosen = np.random.default_rng(seed).choice(len(rows), min(len(rows), _POINTS_A_FRAME), replace=False)
    rows, columns = rows[chosen], columns[chosen]
    places = view.unproject(np.column_stack([columns, rows]) + 0.5, depth=depths[rows, columns])
    return np.column_stack([places, picture[rows, columns]])


def _write_poses(views: list[View], points: NDArray[Any], fps: float, names: Numbering, extras: Extras) -> None:
    """In the scene's own coordinates."""
    path, numbers, notes = from_views(views, fps=fps), range(len(views)), list[str]()
    if "colmap" in extras.poses:
        listed = [[*row[:3], *map(int, row[3:])] for row in points.tolist()]
        named = path._with(_names=tuple(names.name(frame, "") for frame in numbers))
        colmap.write(named, Target(names.root / "sparse" / "0", False, "", notes), listed)
    if "transforms" in extras.poses:
        more: dict[str, Any] = {_FILMED: True} | ({"ply_file_path": "points.ply"} if len(points) else {})
        if extras.depth:
            more["depth_file_path"] = [names.name(frame, "depth", f".{extras.depth}") for frame in numbers]
            more["depth_unit_scale_factor"] = 0.001 if extras.depth == "png" else 1.0
        target = Target(names.root / "transforms.json", False, "", notes)
        transforms.write(path._with(_names=tuple(map(names.name, numbers))), target, more)
        target.write(_as_ply(points), names.root / "points.ply")
    for note in notes:
        warnings.warn(note, stacklevel=2)


def _as_ply(points: NDArray[Any]) -> list[str | bytes]:
    rows = np.empty(len(points), [("place", "<f4", 3), ("color", "u1", 3)])
    rows["place"], rows["color"] = points[:, :3], points[:, 3:]
    fields = [f"float {axis}" for axis in "xyz"] + [f"uchar {color}" for color in ("red", "green", "blue")]
    head = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(rows)}\n"
    return [head, *(f"property {field}\n" for field in fields), "end_header\n", rows.tobytes()]
