"""Fly over a moderngl terrain in a pyglet window: WASD, Q and E move, and dragging looks."""

import moderngl
import numpy as np
import pyglet

from camrig import FlyCamera
from camrig.adapters.pyglet import attach

window = pyglet.window.Window(960, 540, "camrig", resizable=True)
context = moderngl.create_context()
program = context.program(
    """#version 330
    uniform mat4 view, projection; in vec2 place; out vec3 point;
    void main() {
        point = vec3(place.x, 2 * sin(place.x / 4) * cos(place.y / 5), place.y);
        gl_Position = projection * view * vec4(point, 1);
    }""",
    """#version 330
    in vec3 point; out vec4 color;
    void main() {
        float light = abs(dot(normalize(cross(dFdx(point), dFdy(point))), vec3(0.6, 0.7, 0.4)));
        color = vec4(mix(vec3(0.2, 0.5, 0.25), vec3(0.9, 0.85, 0.7), point.y / 4 + 0.5) * light, 1);
    }""",
)
cells = np.mgrid[-60:60, -60:60].reshape(2, -1).T
corners = cells[:, None] + [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)]
terrain = context.vertex_array(program, context.buffer(corners.astype("f4").tobytes()), "place")
attach(FlyCamera((0, 7, 20), pitch=-15, lag=0.2), window, program)


@window.event
def on_draw():
    context.viewport = (0, 0, *window.get_framebuffer_size())
    context.clear(0.6, 0.75, 0.9)
    context.enable(moderngl.DEPTH_TEST)
    terrain.render()


pyglet.app.run()
