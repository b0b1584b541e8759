"""Products of matrices."""

import typing as _typing

from foveal._core import gemm as gemm

GEMM_1_T: _typing.Final = 1
GEMM_2_T: _typing.Final = 2
GEMM_3_T: _typing.Final = 4
