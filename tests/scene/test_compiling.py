"""The cache of compiled code is only a convenience."""

import os
import subprocess
import sys

PROGRAM = """
import resource
from camrig.scene._compiled import kernel

resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))
print(kernel(lambda x: 2 * x)(21))
"""


def test_a_kernel_runs_though_its_cache_cannot_be_written(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
    assert subprocess.check_output([sys.executable, tmp_path / "program.py"], env=environment, text=True) == "42\n"
