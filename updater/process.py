"""Settings for a whole process. The command and the daemon's worker use them; the API does not."""

import atexit
import ctypes
import gc
import os
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

M_ARENA_MAX = -8  # in glibc's malloc.h
TRACED_SOURCE = ("arrays.py", "jit.py", "league/*.py", "model/*.py", "simulation/*.py")
trace_folder: Path | None = None  # for the traces of this source, once the process is set up


def set_up_libraries() -> None:
    """Call it before NumPy, JAX or the core is imported."""
    from platformdirs import user_cache_dir

    # Compiling takes longer than a whole update, so JAX keeps its code between runs.
    if kept := os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", user_cache_dir("seasoncast")):
        global trace_folder
        trace_folder = Path(kept, f"traces-{_source_digest()}")
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    # The matrices are small, and BLAS's idle threads spin on the cores that the simulator needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def prepare_for_heavy_work() -> None:
    set_up_libraries()
    # JAX's modules and the log are many objects that all stay alive. Sweeping them at the usual
    # rate, and again at exit, takes a fifth of an update.
    gc.set_threshold(200_000, 50)
    atexit.register(gc.freeze)
    if sys.platform == "linux":
        # Otherwise each of XLA's and DuckDB's threads keeps a heap that no other can reuse.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, os.cpu_count() or 1)


@cache
def _source_digest() -> str:
    """Taken at the start, so that code loaded before an upgrade files nothing under the new."""
    paths = sorted(path for each in TRACED_SOURCE for path in Path(__file__).parent.glob(each))
    return sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()[:16]
