"""Files that would take all of a machine's memory or time if they were believed. Each maker gives the file to load."""

import os
import struct
import zlib

import numpy as np

from .gltf import TRIANGLE, Gltf
from .sound_files import BINARY_PLY, BINARY_STL, DRACO, PLY, draco_gltf

KEYS = "[[keyframes]]\neye = [0, 0, 0]\n[[keyframes]]\neye = [1, 0, 0]\n"
CAMERA = {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}
MANY = np.zeros((30_000, 3))


def written(name, content):
    def make(folder):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return make


def built(build):
    def make(folder):
        build(g := Gltf())
        return g.write(folder / "a.glb")

    return make


def pipe(name):
    def make(folder):
        os.mkfifo(folder / name)
        return folder / name

    return make


def holes(name, size):
    def make(folder):
        with (folder / name).open("wb") as stream:
            stream.truncate(size)
        return folder / name

    return make


def blank_png(width, height, rows=None):
    """One bit to a pixel, so that a huge one is quickly made. It may have fewer `rows` than it says."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixels = zlib.compress(bytes((1 + (width + 7) // 8) * (height if rows is None else rows)))
    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def instancing(accessor):
    return {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": accessor}}}


def animate(g, nodes, times, interpolation="LINEAR"):
    values = g.accessor(np.arange(3 * len(times)).reshape(-1, 3))
    channels = [{"sampler": 0, "target": {"node": node, "path": "translation"}} for node in nodes]
    sampler = {"input": g.accessor(times), "output": values, "interpolation": interpolation}
    g.add("animations", channels=channels, samplers=[sampler])


def shared_subtrees(g):
    g.node(mesh=g.mesh())
    for below in range(60):
        g.node(children=[below, below])


def no_buffer(g):
    g.node(mesh=g.mesh(g.add("accessors", componentType=5126, count=30_000_000, type="VEC3")))


def instances_with_no_buffer(g):
    g.node(mesh=g.mesh(), extensions=instancing(g.add("accessors", componentType=5126, count=10**7, type="VEC3")))


def shared_instances(g):
    mesh, places = g.mesh(), g.accessor(MANY)
    for _ in range(3000):
        g.node(mesh=mesh, extensions=instancing(places))


def instanced_giant(g):
    g.node(mesh=g.mesh(indices=np.zeros(900_000)), extensions=instancing(g.accessor(MANY)))


def shared_accessor(g):
    g.node(mesh=g.mesh(MANY))
    g.json["meshes"][0]["primitives"] *= 20_000


def a_morph_for_each_node(g):
    mesh = g.mesh(MANY, targets=[{"POSITION": 0}])
    for number in range(10_000):
        g.node(mesh=mesh, weights=[number])


def shared_primitives(g):
    mesh = g.mesh()
    g.json["meshes"][0]["primitives"] *= 10_000
    for _ in range(10_000):
        g.node(mesh=mesh)


def years_between_keys(g):
    animate(g, [g.node(children=[g.node(camera=g.add("cameras", **CAMERA))])], [0, 1e9])


def long_chain_that_moves(g):
    chain = [g.node(camera=g.add("cameras", **CAMERA)), *(g.node(children=[below]) for below in range(3000))]
    animate(g, chain, [0, 30_000])


def one_subtree_listed_often(g):
    g.node(mesh=g.mesh())
    top = g.node(children=[0, *(g.node() for _ in range(30_000))])
    g.add("scenes", nodes=[top] * 30_000)


def deep_nodes(g):
    g.node(mesh=g.mesh(), camera=g.add("cameras", **CAMERA))
    for below in range(30_000):
        g.node(children=[below])


def deep_cameras(g):
    lens = g.add("cameras", **CAMERA)
    g.node(camera=lens)
    for below in range(20_000):
        g.node(camera=lens, children=[below])


def one_long_name(g):
    g.node(name="n" * 10**6, mesh=g.mesh(), extensions=instancing(g.accessor(MANY[:10_000])))


def parts_of_one_accessor(g):
    """As some exporters write a level: one list of vertices, and a few indices for each material."""
    vertices = g.accessor(np.tile(TRIANGLE, (100_000, 1)))
    for first in range(0, 3000, 3):
        g.node(mesh=g.mesh(vertices, indices=[first, first + 1, first + 2]))


def one_file_as_many_buffers(folder):
    g = Gltf()
    for _ in range(300):
        g.node(mesh=g.mesh())
    for number, view in enumerate(g.json["bufferViews"]):
        view["buffer"] = g.add("buffers", uri="./" * number + "big.bin", byteLength=len(g.data))
    (folder / "big.bin").write_bytes(g.data.ljust(20_000_000, b"\0"))
    return written("a.gltf", str(g.json).replace("'", '"'))(folder)


def one_library_named_often(folder):
    written("a.mtl", "newmtl m\n" * 20_000)(folder)
    return written("a.obj", "".join(f"mtllib {n}/a.mtl\n" for n in range(3000)) + "v 0 0 0\nf 1 1 1\n")(folder)


def pipe_as_buffer(folder):
    pipe("a.bin")(folder)
    (g := Gltf()).node(mesh=g.mesh())
    return g.write(folder / "a.gltf", "a.bin")


def draco_with_a_billion_faces(folder):
    return draco_gltf(DRACO[:13] + b"\x80\x94\xeb\xdc\x03" + DRACO[14:]).write(folder / "a.glb")


DEEP = "nested too deeply"
DOTTED = "version = 1\n" + "a." * 100_000 + "b = 1\n"
# Who reads it, its maker, and the cause that is given; or None, if it loads.
CASES = {
    "a pipe for a scene": ("scene", pipe("a.glb"), "pipe"),
    "a pipe for a path": ("path", pipe("a.tum"), "pipe"),
    "a pipe for shots": ("shots", pipe("a.toml"), "pipe"),
    "a pipe for a buffer": ("scene", pipe_as_buffer, "a.bin.* pipe"),
    "a huge scene": ("scene", holes("a.glb", 2**35), "32.0 GiB"),
    "more than the memory": ("path", holes("a.tum", 2**33), "memory"),
    "huge shots": ("shots", holes("a.toml", 2**25), "32.0 MiB"),
    "deep glTF": ("scene", written("a.gltf", '{"extras":' + "[" * 10**6), DEEP),
    "deep JSON": ("path", written("a.json", '{"frames":' * 10**6), DEEP),
    "deep lists in a path": ("path", written("a.toml", "a = " + "[" * 10**5), DEEP),
    "deep tables in shots": ("shots", written("a.toml", "a = " + "{a=" * 10**5), DEEP),
    "deep keys in a path": ("path", written("a.toml", DOTTED), DEEP),
    "deep keys in shots": ("shots", written("a.toml", DOTTED.replace("a.", '"a\\"" . ')), DEEP),
    "deep nodes in a scene": ("scene", built(deep_nodes), None),
    "deep nodes in a path": ("path", built(deep_nodes), None),
    "deep cameras": ("path", built(deep_cameras), "several cameras"),
    "shared subtrees": ("scene", built(shared_subtrees), "two parents"),
    "one subtree listed often": ("scene", built(one_subtree_listed_often), None),
    "vertices with no buffer": ("scene", built(no_buffer), "no data"),
    "instances with no buffer": ("scene", built(instances_with_no_buffer), "no data"),
    "shared instances": ("scene", built(shared_instances), "places more than .* meshes"),
    "shared primitives": ("scene", built(shared_primitives), "places more than .* meshes"),
    "an instanced giant": ("scene", built(instanced_giant), "draws more than"),
    "a shared accessor": ("scene", built(shared_accessor), "unpacks to"),
    "a morph for each node": ("scene", built(a_morph_for_each_node), "unpacks to"),
    "parts of one accessor": ("scene", built(parts_of_one_accessor), None),
    "one long name": ("scene", built(one_long_name), None),
    "one file as many buffers": ("scene", one_file_as_many_buffers, None),
    "Draco with a billion faces": ("scene", draco_with_a_billion_faces, "unpacks to"),
    "one library named often": ("scene", one_library_named_often, None),
    "a PLY with a huge count": ("scene", written("a.ply", PLY.replace("vertex 4", "vertex 4000000000")), "cut short"),
    "a binary PLY with one": ("scene", written("a.ply", BINARY_PLY.replace(b"ce 2", b"ce 2000000000")), "cut short"),
    "a PLY with a huge face": ("scene", written("a.ply", PLY.replace("4 0 1 2 3", "2000000000 0 1 2 3")), "face 1"),
    "an STL with a huge count": ("scene", written("a.stl", bytes(80) + b"\xff" * 4 + BINARY_STL[84:]), "cut short"),
    "years between glTF keys": ("path", built(years_between_keys), "more than 10,000,000 poses"),
    "a long chain that moves": ("path", built(long_chain_that_moves), "unpacks to"),
    "years of keyframes": ("path", written("a.toml", "version = 1\nseconds = 1e9\n" + KEYS), "10,000,000 poses"),
    "years of waypoints": ("path", written("a.csv", "time,x,y,z\n0,0,0,0\n1e9,1,0,0\n"), "10,000,000 poses"),
    "an absurd frame rate": ("path", written("a.toml", "version = 1\nfps = 1e12\n" + KEYS), "fps must be between"),
    "wide headings": ("path", written("a.csv", "x,y,z" + ",a" * 40_000 + "\n" + "1,2,3\n" * 40_000), "columns"),
    "wide and empty rows": ("path", written("a.csv", "x,y,z" + ",a" * 5000 + "\n" + "1,2,3\n" * 99_000), "columns"),
    "a title of spaces": ("path", written("a.csv", "a" + " " * 10**6 + "b\nx,y\n1,2,3\n4,5,6\n"), None),
    "too many waypoints": ("path", written("a.csv", "x,y,z\n" + "1,2,3\n4,5,6\n" * 500_001), "1,000,000 waypoints"),
}
