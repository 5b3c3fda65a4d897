"""Images on the GPU."""

import warnings
import weakref
from typing import Any

import moderngl
import numpy as np
from PIL import Image

from ..scene import SceneWarning, Texture

SRGB8_ALPHA8 = 0x8C43
_LARGEST_SIDE = 4096


class Textures:
    """Uploads each image once, and keeps it while a mesh uses it.

    Unless it is set to be `fine`, colours are filtered as they are stored, from one mipmap, and decoded by the shader.
    """

    def __init__(self, context: moderngl.Context, software: bool) -> None:
        self._context, self.fine = context, True
        self._largest = min(_LARGEST_SIDE, context.info["GL_MAX_TEXTURE_SIZE"])
        # Mesa's software renderer takes many times as long with any anisotropy at all.
        self._anisotropy = 1.0 if software else min(8.0, context.max_anisotropy)
        self._uploaded: weakref.WeakValueDictionary[tuple[int, bool], moderngl.Texture] = weakref.WeakValueDictionary()

    def sampler(self, texture: Texture, is_color: bool) -> moderngl.Sampler | None:
        """None if the image turns out to be damaged."""
        image: Any = texture.image
        srgb = is_color and self.fine
        uploaded = self._uploaded.get((id(image), srgb))
        if uploaded is None:
            try:
                pixels = self._pixels(image)
            except (OSError, ValueError, SyntaxError) as error:
                warnings.warn(f"a texture is damaged ({error}), so it is left out", SceneWarning, stacklevel=1)
                return None
            uploaded = self._context.texture(
                pixels.size, 4, pixels.tobytes(), internal_format=SRGB8_ALPHA8 if srgb else None
            )
            uploaded.build_mipmaps()
            uploaded.extra = image  # so that its id is not reused meanwhile
            self._uploaded[id(image), srgb] = uploaded
        return self._context.sampler(
            repeat_x=texture.wrap[0] == "repeat",
            repeat_y=texture.wrap[1] == "repeat",
            filter=(
                moderngl.LINEAR_MIPMAP_LINEAR if self.fine else moderngl.LINEAR_MIPMAP_NEAREST,
                moderngl.LINEAR if texture.smooth else moderngl.NEAREST,
            ),
            anisotropy=self._anisotropy if texture.smooth else 1.0,
            compare_func="",
            texture=uploaded,
        )

    def _pixels(self, image: Image.Image) -> Image.Image:
        if image.mode.startswith("I"):  # sixteen-bit grey, which Pillow would clip rather than scale
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        pixels = image.convert("RGBA")
        if max(pixels.size) > self._largest:
            pixels = pixels.resize((min(pixels.width, self._largest), min(pixels.height, self._largest)))
        return pixels
