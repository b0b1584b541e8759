"""Makes and inspects clips, with the ffmpeg and ffprobe programs."""

import json
import subprocess
from pathlib import Path

import numpy as np

CHANNELS = {"gray": 1, "rgb24": 3, "rgba": 4}


def ffmpeg(*arguments, data=None):
    line = ["ffmpeg", "-v", "error", "-y", "-nostdin", *map(str, arguments)]
    return subprocess.run(line, input=data, stdout=subprocess.PIPE, check=True).stdout


def scene(count=4, width=32, height=24, channels=3):
    """Smooth waves that drift, unlike in every channel and direction: [count, y, x, channel]."""
    t, y, x, c = np.ogrid[:count, :height, :width, :channels]
    waves = 60 * np.sin(0.25 * x + 0.1 * t + 2 * c) + 40 * np.cos(0.17 * y + 0.05 * x + c)
    return np.rint(128 + waves).astype(np.uint8)


def write(path, frames=None, options=None, rate="25"):
    """Options are ffmpeg's. Without them, a .mkv is lossless."""
    frames = scene() if frames is None else frames
    _, height, width, channels = frames.shape
    layout = next(name for name, count in CHANNELS.items() if count == channels)
    if options is None:
        options = "-c:v ffv1" if str(path).endswith(".mkv") else ""
    source = f"-f rawvideo -pix_fmt {layout} -s {width}x{height} -r {rate} -i -"
    ffmpeg(*source.split(), *options.split(), f"file:{path}", data=frames.tobytes())
    return Path(path)


def rotate(path, degrees):
    """Edits an MP4's track header, because ffmpeg's option for this differs between releases."""
    data = bytearray(path.read_bytes())
    cos, sin = (round(65536 * part(np.radians(degrees))) for part in (np.cos, np.sin))
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = np.array([cos, sin, 0, -sin, cos], ">i4").tobytes()
    path.write_bytes(data)
    return path


def raw(path, *options):
    """Each frame's planes as they are stored, after ffmpeg's options: [count, byte]."""
    listing = ["-i", f"file:{path}", "-an", "-vsync", "passthrough", *options]
    data = np.frombuffer(ffmpeg(*listing, "-f", "rawvideo", "-"), np.uint8)
    return data.reshape(len(packets(path)), -1)


def packets(path, stream="v:0"):
    """ffprobe's fields for each packet, with a hash of its bytes."""
    options = f"-v error -select_streams {stream} -show_packets -show_data_hash md5 -of json"
    found = json.loads(subprocess.check_output(["ffprobe", *options.split(), f"file:{path}"]))
    return found["packets"]


def probe(path):
    """ffprobe's fields for the video stream, and for each frame under "frames"."""
    options = "-v error -select_streams v:0 -show_streams -show_frames -of json"
    found = json.loads(subprocess.check_output(["ffprobe", *options.split(), f"file:{path}"]))
    return found["streams"][0] | {"frames": found["frames"]}


def read(path, layout="rgb24"):
    """All frames as a player shows them: [count, y, x, channel]."""
    options = "-vsync passthrough -sws_flags bicubic+accurate_rnd+full_chroma_int"
    output = f"-pix_fmt {layout} -c:v pam -f image2pipe -"
    data = ffmpeg("-i", f"file:{path}", *options.split(), *output.split())
    header = data[: data.index(b"ENDHDR\n") + 7]
    width, height = (int(word) for word in header.split()[2:5:2])
    shape = (height, width, CHANNELS[layout])
    pictures = np.frombuffer(data, np.uint8).reshape(-1, len(header) + np.prod(shape))
    return pictures[:, len(header) :].reshape(-1, *shape)


def y4m(frames, chroma="420jpeg"):
    """A Y4M stream. Each frame is a list of planes."""
    height, width = frames[0][0].shape
    header = f"YUV4MPEG2 W{width} H{height} F25:1 Ip A1:1 C{chroma}\n".encode()
    return header + b"".join(
        b"FRAME\n" + b"".join(plane.astype(np.uint8).tobytes() for plane in planes)
        for planes in frames
    )


def grey_y4m(frames):
    return y4m([[frame[..., 0]] for frame in frames], "mono")


def difference(a, b):
    assert a.shape == b.shape
    return np.abs(a.astype(int) - b).mean()
