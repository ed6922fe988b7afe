"""How the loops over trees are compiled."""

from typing import Any

import numba

# Lets LLVM make one vector instruction of eight like sums, on which `mean_shap` relies for its speed.
numba.config.SLP_VECTORIZE = 1  # type: ignore[attr-defined]


def compiled(function: Any) -> Any:
    # "contract" only lets a product and a sum be one instruction.
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:
        # A read-only install with no writable home has nowhere to cache, so each process compiles for itself.
        return numba.njit(function, **options)
