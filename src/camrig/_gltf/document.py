"""A .gltf or .glb file: its JSON, and the bytes that it refers to."""

import base64
import binascii
import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote, unquote_to_bytes

import msgspec

from .._core.errors import FileError
from .._core.reading import decode_text, find_beside, read_bytes
from . import schema

T = TypeVar("T")

# Lights are accepted and left out, as camrig lights every scene with its own sun. Blender marks them as required.
SUPPORTED = frozenset(
    {
        "EXT_mesh_gpu_instancing",
        "EXT_texture_webp",
        "KHR_animation_pointer",
        "KHR_draco_mesh_compression",
        "KHR_lights_punctual",
        "KHR_materials_emissive_strength",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_unlit",
        "KHR_mesh_quantization",
        "KHR_node_visibility",
        "KHR_texture_transform",
    }
)


class _Asset(msgspec.Struct):
    version: str | float


class _Header(msgspec.Struct, rename="camel"):
    asset: _Asset
    extensions_required: tuple[str, ...] = ()


class Document:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        text, self._binary = self._split_glb(data) if data.startswith(b"glTF") else (data, None)
        self._buffers: dict[int, memoryview] = {}
        try:
            tree = json.loads(decode_text(text).rstrip("\0\x1a \t\r\n"))
            self._check(msgspec.convert(tree, _Header, strict=False))
            # Not strict, because the specification lets 1.0 stand for 1.
            self.root = msgspec.convert(tree, schema.Root, strict=False)
        except FileError:
            raise
        except msgspec.ValidationError as error:
            raise self.error(f"this is not valid glTF: {error}") from None
        except (ValueError, RecursionError) as error:
            raise self.error(f"this is not glTF, or it is damaged: {error}") from None

    def error(self, cause: str) -> FileError:
        return FileError(f"{self.path}: {cause}")

    def item(self, items: Sequence[T], index: int, kind: str) -> T:
        if index >= len(items):
            raise self.error(f"it refers to {kind} {index}, but has only {len(items)}; export it again")
        return items[index]

    def view_bytes(self, index: int) -> memoryview:
        view = self.item(self.root.buffer_views, index, "buffer view")
        if view.buffer not in self._buffers:
            self._buffers[view.buffer] = self._read_buffer(view.buffer)
        data = self._buffers[view.buffer][view.byte_offset : view.byte_offset + view.byte_length]
        if len(data) < view.byte_length:
            name = self.root.buffers[view.buffer].uri or ""
            buffer = view.buffer if not name or name.startswith("data:") else unquote(name)
            raise self.error(f"buffer view {index} runs past the end of buffer {buffer}, which may be cut short")
        return data

    def read_uri(self, uri: str) -> bytes:
        """The bytes of a data URI or of a local file. Raises FileError, with the cause alone, if there are none."""
        if uri.startswith("data:"):
            kind, _, payload = uri.partition(",")
            try:
                return (
                    base64.b64decode(unquote(payload) + "==") if kind.endswith(";base64") else unquote_to_bytes(payload)
                )
            except (binascii.Error, ValueError):
                raise FileError("its data URI is damaged") from None
        if "://" in uri and not uri.startswith("file:///"):
            raise FileError(f"{uri} is on a network, and camrig fetches nothing; download it and refer to the file")
        name = uri.removeprefix("file://")
        # Some exporters do not escape names, so a % may be meant as it stands.
        found = find_beside(self.path, unquote(name)) or find_beside(self.path, name)
        if found is None:
            raise FileError(f"{unquote(name)} is missing; put it beside {self.path.name}")
        return read_bytes(found)

    def _read_buffer(self, index: int) -> memoryview:
        uri = self.item(self.root.buffers, index, "buffer").uri
        if uri is None:
            if index or self._binary is None:
                raise self.error(f"buffer {index} has no data")
            return self._binary
        try:
            return memoryview(self.read_uri(uri))
        except FileError as error:
            raise self.error(f"cannot read buffer {index}: {error}") from None

    def _check(self, header: _Header) -> None:
        if str(header.asset.version).partition(".")[0] != "2":
            raise self.error(f"this is glTF {header.asset.version}; export it as glTF 2.0")
        if unsupported := [name for name in header.extensions_required if name not in SUPPORTED]:
            raise self.error(f"it requires {', '.join(unsupported)}, which camrig cannot read; export it without")

    def _split_glb(self, data: bytes) -> tuple[bytes, memoryview | None]:
        version, length = struct.unpack_from("<II", data.ljust(12, b"\xff"), 4)
        if length > len(data):
            raise self.error("the file is cut short; export or download it again")
        if version != 2:
            raise self.error(f"this is GLB version {version}; export it as glTF 2.0")
        chunks: dict[bytes, memoryview] = {}
        offset = 12
        while offset + 8 <= length:
            size, kind = struct.unpack_from("<I4s", data, offset)
            chunks.setdefault(kind, memoryview(data)[offset + 8 : offset + 8 + size])
            offset += 8 + size
        if b"JSON" not in chunks:
            raise self.error("this GLB has no JSON chunk; export it again")
        return bytes(chunks[b"JSON"]), chunks.get(b"BIN\0")
