import os
import shutil
import subprocess

import pytest
from hypothesis import settings

from camrig._render.context import GraphicsError, headless_context

from support import missing

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def opengl():
    try:
        headless_context().release()
    except GraphicsError as error:
        missing(str(error))


@pytest.fixture(scope="session")
def display(opengl):
    """The name of an X display of the tests' own."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        missing("Xvfb and xdotool are needed to drive a real window")
    read, write = os.pipe()
    command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        os.close(write)
        with os.fdopen(read) as pipe:
            number = pipe.readline().strip()
        yield f":{number}"
        server.terminate()
