"""Optical flow."""

import typing as _typing

from foveal._core import calcOpticalFlowFarneback as calcOpticalFlowFarneback

OPTFLOW_USE_INITIAL_FLOW: _typing.Final = 4
OPTFLOW_FARNEBACK_GAUSSIAN: _typing.Final = 256
