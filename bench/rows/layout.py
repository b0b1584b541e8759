"""Operations that move pixels, and integral images."""

import ctypes
from collections.abc import Callable
from typing import Any

from rows import Row

MARGIN = 16


def flip(name: str, kind: str, code: int) -> Row:
    return Row(f"flip {name}", kind, lambda cv, a, dst: cv.flip(a, code, dst))


def border(name: str, kind: str) -> Row:
    def call(cv: Any, a: Any, dst: Any) -> Any:
        return cv.copyMakeBorder(a, *[MARGIN] * 4, getattr(cv, f"BORDER_{name.upper()}"), dst)

    return Row(f"border {name}", kind, call)


def merge(name: str, inputs: str) -> Row:
    return Row(name, inputs, lambda cv, *images: cv.merge(images[:-1], images[-1]))


def each(name: str, kinds: str, call: Callable[..., Any]) -> list[Row]:
    return [Row(name, kind, call) for kind in kinds.split()]


ROWS = [
    *(flip("horizontal", kind, 1) for kind in ("u8c1", "u8c3", "u8c4", "f32c1")),
    flip("vertical", "u8c3", 0),
    flip("both", "u8c3", -1),
    Row("flip in place", "u8c3", lambda cv, a, dst: cv.flip(a, 1, a), reads_dst=True),
    *each("transpose", "u8c1 u8c3 f32c1 f32c3", lambda cv, a, dst: cv.transpose(a, dst)),
    *each("rotate", "u8c3 u8c4", lambda cv, a, dst: cv.rotate(a, cv.ROTATE_90_CLOCKWISE, dst)),
    Row("repeat 2x2", "u8c1", lambda cv, a, dst: cv.repeat(a, 2, 2, dst)),
    border("constant", "u8c3"),
    border("replicate", "u8c1"),
    border("wrap", "u8c3"),
    border("reflect_101", "f32c1"),
    *each("split", "u8c3 u8c4 f32c3", lambda cv, a, dst: cv.split(a, dst)),
    merge("merge 3", "u8c1 u8c1 u8c1"),
    merge("merge 2", "f32c1 f32c1"),
    merge("merge alpha", "u8c3 u8c1"),
    *each("integral", "u8c1 u8c3 f32c1", lambda cv, a, dst: cv.integral(a, dst)),
    Row("integral to f32", "u8c1", lambda cv, a, dst: cv.integral(a, dst, cv.CV_32F)),
    Row("integral2", "u8c1", lambda cv, a, dst: cv.integral2(a, *dst or ())),
]


def planes(images: Any) -> tuple[Any, int]:
    pointers = (ctypes.c_void_p * len(images))(*(image.data_ptr() for image in images))
    return pointers, images[0].stride(0) * images[0].itemsize


def both_sums(inputs: Any, dst: Any) -> list[Any]:
    return [value for image in dst for value in (image, image.stride(0) * image.itemsize)]


def npp_border(name: str, *value: bytes) -> tuple[Any, ...]:
    return name, "a", "size", "d", "dsize", MARGIN, MARGIN, *value


NPP: dict[str, tuple[Any, ...]] = {
    "flip horizontal u8c1": ("Mirror_8u_C1R", "a", "d", "size", 1),
    "flip horizontal u8c3": ("Mirror_8u_C3R", "a", "d", "size", 1),
    "flip horizontal u8c4": ("Mirror_8u_C4R", "a", "d", "size", 1),
    "flip horizontal f32c1": ("Mirror_32f_C1R", "a", "d", "size", 1),
    "flip vertical u8c3": ("Mirror_8u_C3R", "a", "d", "size", 0),
    "flip both u8c3": ("Mirror_8u_C3R", "a", "d", "size", 2),
    "flip in place u8c3": ("Mirror_8u_C3IR", "a", "size", 1),
    "transpose u8c1": ("Transpose_8u_C1R", "a", "d", "size"),
    "transpose u8c3": ("Transpose_8u_C3R", "a", "d", "size"),
    "transpose f32c1": ("Transpose_32f_C1R", "a", "d", "size"),
    "transpose f32c3": ("Transpose_32f_C3R", "a", "d", "size"),
    "border constant u8c3": npp_border("CopyConstBorder_8u_C3R", bytes(3)),
    "border replicate u8c1": npp_border("CopyReplicateBorder_8u_C1R"),
    "border wrap u8c3": npp_border("CopyWrapBorder_8u_C3R"),
    "split u8c3": ("Copy_8u_C3P3R", "a", lambda _, dst: planes(dst), "size"),
    "split u8c4": ("Copy_8u_C4P4R", "a", lambda _, dst: planes(dst), "size"),
    "split f32c3": ("Copy_32f_C3P3R", "a", lambda _, dst: planes(dst), "size"),
    "merge 3 u8c1": ("Copy_8u_P3C3R", lambda inputs, _: planes(inputs), "d", "size"),
    "integral u8c1": ("Integral_8u32s_C1R", "a", "d", "size", 0),
    "integral to f32 u8c1": ("Integral_8u32f_C1R", "a", "d", "size", ctypes.c_float(0)),
    "integral2 u8c1": ("SqrIntegral_8u32s64f_C1R", "a", both_sums, "size", 0, ctypes.c_double(0)),
}


def embed(extend: str) -> Callable[[Any], Any]:
    return lambda a: a.embed(
        MARGIN, MARGIN, a.width + 2 * MARGIN, a.height + 2 * MARGIN, extend=extend
    )


VIPS: dict[str, Callable[..., Any]] = {
    **{f"flip horizontal {k}": lambda a: a.fliphor() for k in ("u8c1", "u8c3", "u8c4", "f32c1")},
    "flip vertical u8c3": lambda a: a.flipver(),
    "flip both u8c3": lambda a: a.rot180(),
    "rotate u8c3": lambda a: a.rot90(),
    "rotate u8c4": lambda a: a.rot90(),
    "repeat 2x2 u8c1": lambda a: a.replicate(2, 2),
    "border constant u8c3": embed("black"),
    "border replicate u8c1": embed("copy"),
    "border wrap u8c3": embed("repeat"),
    "merge 3 u8c1": lambda a, b, c: a.bandjoin([b, c]),
    "merge 2 f32c1": lambda a, b: a.bandjoin(b),
    "merge alpha u8c3": lambda a, b: a.bandjoin(b),
}

KORNIA: dict[str, Callable[..., Any]] = {
    "flip horizontal u8c3": lambda kornia, a: kornia.imgproc.horizontal_flip(a),
    "flip vertical u8c3": lambda kornia, a: kornia.imgproc.vertical_flip(a),
}
