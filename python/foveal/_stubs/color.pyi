from foveal._stubs.kinds import _Kind

def cvtColor(
    src: _Kind, code: int, dst: _Kind | None = None, dstCn: int = 0, hint: int = 0
) -> _Kind: ...
def cvtColorTwoPlane(
    src1: _Kind, src2: _Kind, code: int, dst: _Kind | None = None, hint: int = 0
) -> _Kind: ...
