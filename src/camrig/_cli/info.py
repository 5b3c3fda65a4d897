"""camrig info"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import typer

from .._core.text import plain

if TYPE_CHECKING:
    from ..scene import Scene, SceneCamera


def info(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .glb, .gltf, .obj, .stl or .ply file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON, for other programs to read.")] = False,
) -> None:
    """Say what is in a scene."""
    from ..scene import load

    facts = _facts(load(file))
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    low, high = np.array(facts["bounds"])
    rows = [(name, f"{facts[name]:,}") for name in ("objects", "triangles", "lines", "points") if facts[name]]
    rows += [("bounds", f"{_point(low)} to {_point(high)}"), ("size", " x ".join(f"{side:.5g}" for side in high - low))]
    for camera in facts["cameras"]:
        lens = f"{camera['yfov_deg']:.4g} degrees" if "yfov_deg" in camera else f"{camera['ortho_height']:.4g} high"
        rows.append(("camera", f"{plain(camera['name'])}: {camera['type']}, {lens}, at {_point(camera['position'])}"))
    print(plain(file), *(f"  {name:<10} {value}" for name, value in rows), sep="\n")


def _facts(scene: "Scene") -> dict[str, Any]:
    shapes = [mesh.indices.shape for item in scene.objects for mesh in item.meshes]
    return {
        "triangles": scene.triangle_count,
        "lines": sum(count for count, corners in shapes if corners == 2),
        "points": sum(count for count, corners in shapes if corners == 1),
        "objects": len(scene.objects),
        "bounds": np.array(scene.bounds).tolist(),
        "cameras": [_camera(camera) for camera in scene.cameras],
    }


def _camera(camera: "SceneCamera") -> dict[str, Any]:
    lens = camera.lens
    optics: dict[str, Any] = {"type": "perspective", "yfov_deg": lens.fov}
    if lens.ortho_height is not None:
        optics = {"type": "orthographic", "ortho_height": lens.ortho_height}
    return {
        "name": camera.name,
        **optics,
        "position": np.array(camera.position).tolist(),
        "camera_to_world_column_major": np.array(camera.pose.matrix()).T.ravel().tolist(),
    }


def _point(point: Any) -> str:
    return "(" + ", ".join(f"{part:.5g}" for part in point) + ")"
