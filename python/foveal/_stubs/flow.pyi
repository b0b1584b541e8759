from foveal._stubs.kinds import _Kind

def calcOpticalFlowFarneback(
    prev: _Kind,
    next: _Kind,
    flow: _Kind | None,
    pyr_scale: float,
    levels: int,
    winsize: int,
    iterations: int,
    poly_n: int,
    poly_sigma: float,
    flags: int,
) -> _Kind: ...

# The steps of BTV-L1.
def motion_map(flow: _Kind, scale: int = 1, dst: _Kind | None = None) -> _Kind: ...
def upscale_with_zeros(src: _Kind, scale: int, dst: _Kind | None = None) -> _Kind: ...
def sign_of_difference(a: _Kind, b: _Kind, dst: _Kind | None = None) -> _Kind: ...
def btv_gradient(
    src: _Kind, kernel_size: int = 7, alpha: float = 0.7, dst: _Kind | None = None
) -> _Kind: ...
