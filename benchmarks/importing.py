"""`import camrig` beside `import numpy`, each in a new process: python benchmarks/importing.py"""

import os
import subprocess
import sys
import tempfile

TIMED = "import time; start = time.thread_time(); {}; print(time.thread_time() - start)"
RIVALS = ("import numpy", "import camrig", "from camrig import Director, FollowCamera", "from camrig import *")

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        # All from bytecode, as after an install.
        env = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        rounds = [
            [float(subprocess.check_output([sys.executable, "-c", TIMED.format(line)], env=env)) for line in RIVALS]
            for _ in range(15)
        ]
    best = [min(times) for times in zip(*rounds, strict=True)]
    for line, seconds in zip(RIVALS, best, strict=True):
        print(f"{line:<44}{seconds * 1e3:4.0f} ms, {seconds / best[0]:.2f}× as long as numpy")
