"""Chromium, on a page that a test serves on this machine."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile

_FLAGS = (
    "--use-angle=swiftshader --enable-unsafe-swiftshader --disable-quic --no-first-run --disable-sync "
    "--no-proxy-server --disable-background-networking --disable-component-update --window-size=800,600"
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def browsing(port, display=None):
    """Headless, unless an X display is given."""
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert browser, "Chromium is needed to test viser"
    page = f"http://127.0.0.1:{port}/"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [browser, *_FLAGS.split(), f"--user-data-dir={profile}"]
        command += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        command += ["--no-sandbox"] * (os.geteuid() == 0)
        command += [f"--app={page}"] if display else ["--headless", "--remote-debugging-port=0", page]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        environment = os.environ | {"DISPLAY": display or ""}
        with subprocess.Popen(command, env=environment, start_new_session=True, **quiet) as process:
            try:
                yield
            finally:
                os.killpg(process.pid, signal.SIGKILL)
