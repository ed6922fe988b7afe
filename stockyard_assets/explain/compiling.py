"""How the loops over trees are compiled."""

import numba

# Lets LLVM make one vector instruction of eight like sums, on which `mean_shap` relies for its speed.
numba.config.SLP_VECTORIZE = 1  # type: ignore[attr-defined]

compiled = numba.njit(cache=True, nogil=True, error_model="numpy")
