"""Write small glTF files, straight from the specification."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def image_bytes(pixels, kind="PNG"):
    stream = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(stream, kind, lossless=True)
    return stream.getvalue()


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.data = b""

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=len(data), **more)
        self.data += data + b"\0" * (-len(data) % 4)
        return index

    def accessor(self, values, dtype="float32", **more):
        rows = np.array(values, dtype).reshape(len(values), -1)
        view = self.view(rows.tobytes())
        kind = TYPES[rows.shape[1]]
        return self.add(
            "accessors", bufferView=view, componentType=COMPONENTS[dtype], count=len(rows), type=kind, **more
        )

    def mesh(self, positions=TRIANGLE, indices=None, attributes=None, **more):
        attributes = {"POSITION": positions, **(attributes or {})}
        attributes = {name: a if isinstance(a, int) else self.accessor(a) for name, a in attributes.items()}
        if indices is not None:
            more["indices"] = self.accessor(np.ravel(indices), "uint32")
        return self.add("meshes", primitives=[{"attributes": attributes, **more}])

    def node(self, **item):
        return self.add("nodes", **item)

    def texture(self, pixels, **more):
        image = self.add("images", bufferView=self.view(image_bytes(pixels)), mimeType="image/png")
        return self.add("textures", source=image, **more)

    def write(self, path, buffer_uri=None):
        buffer = {"byteLength": len(self.data)}
        if path.suffix == ".gltf":
            buffer["uri"] = buffer_uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        text = json.dumps({**self.json, "buffers": [buffer]}, indent=1, ensure_ascii=False).encode()
        if path.suffix == ".glb":
            text += b" " * (-len(text) % 4)
            body = (
                struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
            )
            text = struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
        path.write_bytes(text)
        return path
