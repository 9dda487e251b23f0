"""How JAX runs here: in double precision, and with its traces kept between runs.

Its own cache spares the compiling, but is only looked at after tracing.
"""

import zlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache, partial
from hashlib import sha256
from typing import Any

import jax
import numpy as np

from updater import process

jax.config.update("jax_enable_x64", True)

COMPILER_OPTIONS = {
    # Our own threads, each with a whole task, beat XLA splitting every small loop.
    "xla_disable_hlo_passes": "cpu-parallel-task-assigner",
    "xla_cpu_prefer_vector_width": 512,  # where the processor has such vectors
}


def traced_once(function: Callable[..., Any], returns: type) -> Callable[..., Any]:
    """`jax.jit` for a function of the core. Keywords are static, and told apart by their repr."""
    jax.export.register_namedtuple_serialization(returns, serialized_name=returns.__name__)

    @lru_cache(8)  # each holds about ten megabytes
    def specialised(**static: Hashable) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            leaves, tree = jax.tree.flatten(arguments)
            shapes = [jax.ShapeDtypeStruct(leaf.shape, leaf.dtype) for leaf in leaves]
            flat = jax.jit(lambda *flat: function(*jax.tree.unflatten(tree, flat), **static))
            libraries = jax.__version__, jax.default_backend(), np.__version__
            key = repr((function.__name__, static, tree, shapes, libraries))
            return _kept(key, partial(jax.export.export(flat), *shapes)).call(*leaves)

        call.__name__ = function.__name__
        return jax.jit(call, compiler_options=COMPILER_OPTIONS)

    return lambda *arguments, **static: specialised(**static)(*arguments)


def _kept(key: str, trace: Callable[[], jax.export.Exported]) -> jax.export.Exported:
    if not process.trace_folder:
        return trace()
    path = process.trace_folder / sha256(key.encode()).hexdigest()
    with suppress(OSError, zlib.error):  # zlib's checksum finds a torn or damaged file
        return jax.export.deserialize(bytearray(zlib.decompress(path.read_bytes())))
    packed = trace().serialize()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(zlib.compress(packed))
    return jax.export.deserialize(packed)  # as later runs will see it, or they would compile again
