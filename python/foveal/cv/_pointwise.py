"""Pointwise operations, reductions and depths."""

import typing as _typing

from foveal._core import LUT as LUT
from foveal._core import absdiff as absdiff
from foveal._core import accumulate as accumulate
from foveal._core import accumulateProduct as accumulateProduct
from foveal._core import accumulateSquare as accumulateSquare
from foveal._core import accumulateWeighted as accumulateWeighted
from foveal._core import add as add
from foveal._core import addWeighted as addWeighted
from foveal._core import bitwise_and as bitwise_and
from foveal._core import bitwise_not as bitwise_not
from foveal._core import bitwise_or as bitwise_or
from foveal._core import bitwise_xor as bitwise_xor
from foveal._core import blendLinear as blendLinear
from foveal._core import cartToPolar as cartToPolar
from foveal._core import compare as compare
from foveal._core import convertScaleAbs as convertScaleAbs
from foveal._core import copyTo as copyTo
from foveal._core import countNonZero as countNonZero
from foveal._core import divide as divide
from foveal._core import exp as exp
from foveal._core import inRange as inRange
from foveal._core import log as log
from foveal._core import magnitude as magnitude
from foveal._core import max as max
from foveal._core import mean as mean
from foveal._core import meanStdDev as meanStdDev
from foveal._core import min as min
from foveal._core import minMaxIdx as minMaxIdx
from foveal._core import minMaxLoc as minMaxLoc
from foveal._core import multiply as multiply
from foveal._core import norm as norm
from foveal._core import normalize as normalize
from foveal._core import phase as phase
from foveal._core import polarToCart as polarToCart
from foveal._core import pow as pow
from foveal._core import scaleAdd as scaleAdd
from foveal._core import sqrt as sqrt
from foveal._core import subtract as subtract
from foveal._core import sumElems as sumElems
from foveal._core import threshold as threshold

CV_8U: _typing.Final = 0
CV_8S: _typing.Final = 1
CV_16U: _typing.Final = 2
CV_16S: _typing.Final = 3
CV_32S: _typing.Final = 4
CV_32F: _typing.Final = 5
CV_64F: _typing.Final = 6
CV_16F: _typing.Final = 7

# Types with channels, which dtype= takes too.
CV_8UC1, CV_8UC2, CV_8UC3, CV_8UC4 = 0, 32, 64, 96
CV_8SC1, CV_8SC2, CV_8SC3, CV_8SC4 = 1, 33, 65, 97
CV_16UC1, CV_16UC2, CV_16UC3, CV_16UC4 = 2, 34, 66, 98
CV_16SC1, CV_16SC2, CV_16SC3, CV_16SC4 = 3, 35, 67, 99
CV_32SC1, CV_32SC2, CV_32SC3, CV_32SC4 = 4, 36, 68, 100
CV_32FC1, CV_32FC2, CV_32FC3, CV_32FC4 = 5, 37, 69, 101
CV_64FC1, CV_64FC2, CV_64FC3, CV_64FC4 = 6, 38, 70, 102
CV_16FC1, CV_16FC2, CV_16FC3, CV_16FC4 = 7, 39, 71, 103

CMP_EQ: _typing.Final = 0
CMP_GT: _typing.Final = 1
CMP_GE: _typing.Final = 2
CMP_LT: _typing.Final = 3
CMP_LE: _typing.Final = 4
CMP_NE: _typing.Final = 5

THRESH_BINARY: _typing.Final = 0
THRESH_BINARY_INV: _typing.Final = 1
THRESH_TRUNC: _typing.Final = 2
THRESH_TOZERO: _typing.Final = 3
THRESH_TOZERO_INV: _typing.Final = 4
THRESH_MASK: _typing.Final = 7
THRESH_OTSU: _typing.Final = 8
THRESH_TRIANGLE: _typing.Final = 16
THRESH_DRYRUN: _typing.Final = 128

NORM_INF: _typing.Final = 1
NORM_L1: _typing.Final = 2
NORM_L2: _typing.Final = 4
NORM_L2SQR: _typing.Final = 5
NORM_HAMMING: _typing.Final = 6
NORM_HAMMING2: _typing.Final = 7
NORM_TYPE_MASK: _typing.Final = 7
NORM_RELATIVE: _typing.Final = 8
NORM_MINMAX: _typing.Final = 32
