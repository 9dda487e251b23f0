"""Settings for a whole process. The command and the daemon's worker use them; the API does not."""

import atexit
import gc
import os


def prepare_for_heavy_work() -> None:
    from platformdirs import user_cache_dir

    # Compiling takes longer than a whole update, so JAX keeps its code between runs.
    os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", user_cache_dir("seasoncast"))
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    # JAX's modules and the log are many objects that all stay alive. Sweeping them at the usual
    # rate, and again at exit, takes a fifth of an update.
    gc.set_threshold(200_000, 50)
    atexit.register(gc.freeze)
