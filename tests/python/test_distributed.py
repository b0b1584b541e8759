"""foveal.distributed, held to one process and to the command. All tests share one local Ray."""

import csv
import ipaddress
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal
from test_detector import red_model, squares  # noqa: F401

import foveal

pytest.importorskip("ray")
pytest.importorskip("av")

import av
import psutil  # Ray brings its own.

from foveal import distributed
from foveal.distributed import _ranges, _reading
from foveal.distributed._cluster import Crew

COMMAND = os.environ.get("FOVEAL_COMMAND")
QUICK = {"scale": 2, "preset": "fast", "device": "cpu", "workers": 2}

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg makes the clips")
needs_command = pytest.mark.skipif(not COMMAND, reason="set FOVEAL_COMMAND")


@pytest.fixture(scope="module", autouse=True)
def local_ray():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("RAY_ADDRESS", raising=False)
        foveal.set_threads(2)  # The instance has as many CPUs.
        with distributed.cluster():
            foveal.set_threads(0)
            yield


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return subprocess.run(line.split(), check=True, stdout=subprocess.PIPE).stdout


def ffmpeg(line):
    return run(f"ffmpeg -nostdin -v error -y {line}")


def film(name, frames, options="-c:v ffv1", size="48x32", filters="null"):
    """A pan over a test card, with noise so that no two frames are alike."""
    pan = f"format=yuv444p,crop={size.replace('x', ':')}:n/2:n/3,noise=alls=9:allf=t"
    scene = f"testsrc2=320x240,trim=end_frame={frames},{pan},format=yuv420p,{filters}"
    ffmpeg(f"-f lavfi -i {scene} {options} {name}")
    return name


def pixels(name, options=""):
    return ffmpeg(f"-i {name} -an -fps_mode passthrough {options} -f rawvideo -")


def probe(name, entries, streams="v"):
    line = f"ffprobe -v error -of json -select_streams {streams} -show_entries {entries} {name}"
    return json.loads(run(line))[entries.split("=")[0] + "s"]


def times_and_tags(name):
    """The frames' times since the sound began, and the last one's tags."""
    tags = [
        "sample_aspect_ratio",
        "color_range",
        "color_space",
        "color_primaries",
        "color_transfer",
    ]
    report = run(f"ffprobe -v error -of json -show_frames {name}")
    frames = {"audio": [], "video": []}
    for frame in json.loads(report)["frames"]:
        frames[frame["media_type"]].append(frame)
    times = [float(frame["pts_time"]) for frame in frames["audio"][:1] + frames["video"]]
    return np.subtract(times[1:], times[0]), [frames["video"][-1][tag] for tag in tags]


def grey_film(name, frames, size="48x32", filters="null"):
    film(name, frames, "-c:v ffv1 -pix_fmt gray", size, filters)
    return np.frombuffer(pixels(name), np.uint8).reshape(frames, *map(int, size.split("x")[::-1]))


def in_one_process(frames, scale=2, preset="fast"):
    return np.stack(list(foveal.superres(frames, scale, preset, device="cpu")))


class Stop(Exception):
    pass


def interrupt(source, destination, after, **options):
    def progress(done, _total):
        if done == after:
            raise Stop

    with pytest.raises(Stop):
        distributed.superres(
            source, destination, **{**QUICK, "workers": 1, **options}, progress=progress
        )


def test_importing_foveal_leaves_ray_alone():
    code = "import foveal, sys; sys.exit(bool({'ray', 'av'} & sys.modules.keys()))"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_missing_extra_is_named():
    code = "import sys; sys.modules['av'] = None; import foveal.distributed"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "needs av: pip install 'foveal[ray]'" in done.stderr


def test_the_local_instance_keeps_to_this_machine():
    processes = psutil.Process().children(recursive=True)
    (raylet,) = (process for process in processes if process.name() == "raylet")
    assert raylet.environ()["RAY_USAGE_STATS_ENABLED"] == "0"
    assert not [p for p in processes if any(a.endswith("/dashboard.py") for a in p.cmdline())]
    sockets = [each for process in processes for each in process.net_connections()]
    assert any(each.status == psutil.CONN_LISTEN for each in sockets)
    for end in [end for each in sockets for end in (each.laddr, each.raddr) if end]:
        assert ipaddress.ip_address(end.ip.removeprefix("::ffff:")).is_loopback


@pytest.mark.parametrize(
    ("device", "workers", "nodes", "share"),
    [
        ("auto", None, [(2, 0)], ("cpu", 2)),
        ("auto", None, [(0, 0), (16, 0), (8, 0)], ("cpu", 4)),
        ("auto", 3, [(8, 0), (8, 0)], ("cpu", 4)),
        ("auto", 9, [(2, 0)], ("cpu", 1)),
        ("auto", None, [(0, 0)], ("cpu", 1)),
        ("auto", None, [(4, 0), (64, 8), (32, 2)], ("cuda", 8)),
        ("cuda", None, [(2, 4)], ("cuda", 1)),
        ("cpu", 2, [(16, 1)], ("cpu", 8)),
    ],
)
def test_each_worker_gets_a_gpu_or_a_share_of_cpus(device, workers, nodes, share):
    assert Crew(device, workers, None).share(nodes) == share


def test_cuda_is_not_replaced_by_the_cpu():
    with pytest.raises(foveal.UnavailableError, match="Ray has no GPU"):
        Crew("cuda", None, None).share([(8, 0)])


def test_two_workers_give_the_frames_of_one_process_though_one_is_killed():
    frames = grey_film("in.mkv", 160, "64x48", "negate=enable=gte(n\\,70)")  # With a cut.
    makers, killed, over = set(), [], threading.Event()

    def kill_one_midway():
        while not over.wait(0.002):
            drafts = list(Path("out.mkv.foveal-ranges").glob("unfinished-*-*"))
            makers.update(int(draft.name.split("-")[1]) for draft in drafts)
            writing = [draft for draft in drafts if (draft / "frames.mkv").exists()]
            if writing and len(makers) > 1 and not killed:
                worker = psutil.Process(int(writing[0].name.split("-")[1]))
                assert psutil.Process() in worker.parents()
                worker.suspend()
                if writing[0].exists():
                    worker.kill()
                    killed.append(worker.pid)
                else:
                    worker.resume()

    killer = threading.Thread(target=kill_one_midway)
    killer.start()
    try:
        summary = distributed.superres("in.mkv", "out.mkv", device="cpu", workers=2, range_size=27)
    finally:
        over.set()
        killer.join()
    assert (len(killed), summary) == (1, (160, 6, 0))
    assert pixels("out.mkv") == in_one_process(frames, 4, "balanced").tobytes()
    assert sorted(map(str, Path().iterdir())) == ["in.mkv", "out.mkv"]


@needs_command
@pytest.mark.parametrize(
    ("name", "options", "size", "scale", "align"),
    [
        ("in.mp4", "-c:v libx264 -g 5", "48x32", 4, "center"),
        ("in.mkv", "-c:v ffv1", "45x31", 3, "center"),
        ("in.mkv", "-c:v ffv1 -chroma_sample_location topleft", "46x30", 3, "corner"),
        ("in.mkv", "-c:v ffv1 -pix_fmt yuva422p", "48x32", 2, "center"),
        ("in.mkv", "-c:v ffv1 -pix_fmt bgra", "48x32", 2, "center"),
    ],
    ids=["h264", "odd", "corner", "alpha", "rgb"],
)
def test_pixels_are_those_of_the_command(name, options, size, scale, align):
    film(name, 12, options, size)
    run(f"{COMMAND} superres {name} one.mkv -q --preset fast --scale {scale} --align {align}")
    distributed.superres(name, "many.mkv", **{**QUICK, "scale": scale}, align=align, range_size=5)
    tags = "stream=pix_fmt,width,height,chroma_location"
    assert probe("many.mkv", tags) == probe("one.mkv", tags)
    assert pixels("many.mkv") == pixels("one.mkv")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("open-gop.mp4", "-c:v libx264 -x264-params keyint=8:open-gop=1"),
        ("in.ts", "-c:v libx264 -g 8"),
        ("in.avi", "-c:v libx264 -g 8"),
        ("no-times.h264", "-c:v libx264 -g 8"),
        ("in.y4m", ""),
    ],
)
def test_a_worker_finds_its_frames_wherever_seeking_lands(name, options):
    clip = _reading.scan_video(Path(film(name, 40, options)))
    whole = np.frombuffer(pixels(name), np.uint8).reshape(40, -1)
    for first in 0, 7, 8, 21, 37:
        frames = _reading.read(clip.excerpt(first, first + 3))
        read = [frame.to_ndarray().ravel() for frame in frames]
        assert_array_equal(read, whole[first : first + 3])
    assert_array_equal(np.diff(clip.times()) * clip.time_base * 25, 1)


@pytest.mark.parametrize(
    ("output", "codec"), [("out.mkv", None), ("out.mp4", None), ("out.mov", "hevc")]
)
def test_the_video_keeps_times_sound_and_tags(output, codec):
    tags = "-color_range pc -colorspace bt709 -color_primaries bt2020 -color_trc smpte2084"
    sound = "-f lavfi -i sine=d=1 -c:a ac3 -metadata:s:a language=fin"
    uneven = "setsar=4/3,settb=1/1000,setpts=200+40*N+80*floor(N/4)"
    film("in.mkv", 12, f"{sound} -c:v ffv1 {tags} -fps_mode passthrough", filters=uneven)
    interrupt("in.mkv", output, after=1, codec=codec, range_size=5)  # That one has two threads.
    assert distributed.superres("in.mkv", output, **QUICK, codec=codec, range_size=5).reused == 1

    (old_times, old_tags), (new_times, new_tags) = times_and_tags("in.mkv"), times_and_tags(output)
    assert new_times == pytest.approx(old_times, abs=0.001)
    assert new_tags == old_tags == ["4:3", "pc", "bt709", "bt2020", "smpte2084"]
    assert ffmpeg(f"-i {output} -vn -c copy -f ac3 -") == ffmpeg("-i in.mkv -vn -c copy -f ac3 -")
    assert probe(output, "stream=index:stream_tags=language", "a")[0]["tags"] == {"language": "fin"}
    small = np.frombuffer(pixels(output, "-s 48x32 -sws_flags area -vf extractplanes=y"), np.uint8)
    assert cv2.PSNR(small, np.frombuffer(pixels("in.mkv", "-vf extractplanes=y"), np.uint8)) > 28


@pytest.mark.parametrize(("name", "codec"), [("in.avi", "pcm_s16le -ac 2"), ("in.wmv", "wmav2")])
def test_sound_that_the_container_cannot_hold_is_encoded_again(name, codec):
    film(name, 5, f"-f lavfi -i sine=f=500:d=0.4 -c:a {codec}")
    distributed.superres(name, "out.mp4", **QUICK)
    sound = np.frombuffer(ffmpeg("-i out.mp4 -ac 1 -f f32le -"), np.float32)[:8820]
    assert np.abs(np.fft.rfft(sound)).argmax() * 5 == 500


@pytest.mark.parametrize("output", ["out.mkv", "out.mp4"])
def test_chapters_and_fonts_are_kept(output):
    chapter = "[CHAPTER]\nTIMEBASE=1/10\nSTART={}\nEND={}\ntitle={}\n".format
    Path("chapters").write_text(";FFMETADATA1\n" + chapter(0, 1, "A") + chapter(1, 2, "B"))
    film("in.mkv", 5, "-i chapters -attach chapters -metadata:s:t mimetype=font/ttf -c:v ffv1")
    distributed.superres("in.mkv", output, **QUICK)
    found = json.loads(run(f"ffprobe -v error -of json -show_chapters {output}"))["chapters"]
    got = [(c["tags"]["title"], float(c["start_time"]), float(c["end_time"])) for c in found]
    assert got == [("A", 0, 0.1), ("B", 0.1, 0.2)]
    if output == "out.mkv":
        ffmpeg("-dump_attachment:t font -i out.mkv -f null -")
        assert Path("font").read_bytes() == Path("chapters").read_bytes()


def test_interlaced_frames_are_made_whole_as_by_ffmpeg():
    woven = grey_film("unmarked.mkv", 100, "32x32")
    ffmpeg("-i unmarked.mkv -vf setfield=bff -c:v ffv1 -level 3 in.mkv")
    graph = av.filter.Graph()  # PyAV's own, since the filter has changed between versions.
    with av.open("in.mkv") as container:
        source = graph.add_buffer(template=container.streams.video[0])
        graph.link_nodes(source, graph.add("bwdif", "0:bff"), graph.add("buffersink"))
        for frame in *container.decode(), None:
            graph.push(frame)
    whole = [graph.pull().to_ndarray() for _ in woven]
    assert not np.array_equal(whole, woven)
    for deinterlace, frames in (True, whole), (False, woven):
        options = {"range_size": 96, "deinterlace": deinterlace, "replace": True}
        distributed.superres("in.mkv", "out.mkv", **QUICK, **options)
        assert pixels("out.mkv") == in_one_process(frames).tobytes()


def test_ten_bits_are_kept():
    film("in.mkv", 6, "-c:v ffv1 -pix_fmt yuv420p10le", filters="format=yuv420p10le,gblur")
    distributed.superres("in.mkv", "out.mkv", **QUICK, range_size=4)
    small, large = (
        np.frombuffer(pixels(n), np.uint16).reshape(6, -1) for n in ("in.mkv", "out.mkv")
    )
    luma = foveal.superres(small[:, :1536].reshape(6, 32, 48), 2, "fast", device="cpu", bits=10)
    assert_array_equal(large[:, :6144].reshape(6, 64, 96), list(luma))
    assert large[:, 6144:].mean() == pytest.approx(small[:, 1536:].mean(), abs=0.5)


def test_a_turned_video_is_stored_upright():
    ffmpeg(f"-i {film('flat.mp4', 3, '-c:v libx264')} -c copy -metadata:s:v rotate=90 in.mp4")
    if "side_data_list" not in probe("in.mp4", "stream=index:stream_side_data")[0]:
        ffmpeg("-display_rotation 90 -i flat.mp4 -c copy in.mp4")  # Since FFmpeg 6.
    distributed.superres("flat.mp4", "flat.mkv", **QUICK)
    distributed.superres("in.mp4", "out.mkv", **QUICK)
    assert pixels("in.mp4") == pixels("flat.mp4", "-vf transpose=cclock")
    assert pixels("out.mkv") == pixels("flat.mkv", "-vf transpose=cclock")


def test_a_folder_of_frames_is_one_clip_in_the_order_of_its_numbers():
    Path("in").mkdir()
    film("in/f%d.png", 12, "")
    Path("in/notes.txt").touch()
    Path("in/._f1.png").touch()
    assert distributed.superres("in", "out", **QUICK, range_size=5) == (12, 3, 0)
    frames, results = ([cv2.imread(f"{f}/f{n}.png") for n in range(1, 13)] for f in ("in", "out"))
    assert_array_equal(results, in_one_process(frames))
    assert len(list(Path("out").iterdir())) == 12


def test_a_folder_of_videos_gives_a_video_for_each():
    Path("in").mkdir()
    clips = {"a": grey_film("in/a.avi", 7), "b": grey_film("in/b.mkv", 4, "32x48")}
    assert distributed.superres("in", "out", **QUICK, range_size=5) == (11, 3, 0)
    for name, frames in clips.items():
        assert pixels(f"out/{name}.mkv") == in_one_process(frames).tobytes()


def test_a_rerun_skips_whole_ranges_and_redoes_a_damaged_one():
    frames = grey_film("in.mkv", 20)
    Path("out.mkv").write_text("older")
    interrupt("in.mkv", "out.mkv", after=3, range_size=4, replace=True)
    assert Path("out.mkv").read_text() == "older"
    saved = list(Path("out.mkv.foveal-ranges").glob("*/frames.mkv"))
    assert len(saved) == 3
    os.truncate(saved[0], saved[0].stat().st_size // 2)
    summary = distributed.superres("in.mkv", "out.mkv", **QUICK, range_size=4, replace=True)
    assert summary == (20, 5, 2)
    assert pixels("out.mkv") == in_one_process(frames).tobytes()


@pytest.mark.parametrize(
    "change",
    [{"scale": 3}, {"preset": "best"}, {"blur": 1}, {"align": "corner"}, {"codec": "h264"}],
    ids=str,
)
def test_ranges_made_with_other_options_are_not_reused(change):
    interrupt(film("in.mkv", 2), "out.mkv", after=1)
    assert distributed.superres("in.mkv", "out.mkv", **{**QUICK, **change}).reused == 0


def test_a_range_is_not_reused_when_a_neighbouring_frame_has_changed():
    grey_film("in.mkv", 8)
    interrupt("in.mkv", "out.mkv", after=1, range_size=4)
    frames = grey_film("in.mkv", 8, filters="gblur=enable=eq(n\\,4)")
    assert distributed.superres("in.mkv", "out.mkv", **QUICK, range_size=4).reused == 0
    assert pixels("out.mkv") == in_one_process(frames).tobytes()


def test_an_input_that_changes_during_the_call_is_refused():
    def change(*_):
        film("in.mkv", 8, filters="negate")

    with pytest.raises(ValueError, match="is not what it was when the call began"):
        distributed.superres(
            film("in.mkv", 8), "out.mkv", 2, workers=1, device="cpu", range_size=4, progress=change
        )
    assert not Path("out.mkv").exists()


def test_a_range_of_version_1_is_read_and_one_of_another_is_redone(tmp_path):
    folder = tmp_path / "a25e0f591374323c87c10a804f960b39"
    folder.mkdir()
    (folder / "found.json").write_text("{}")
    record = """{"version": 1, "recipe": {"tool": "detect"}, "sha256":
        {"found.json": "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a"}}"""
    (folder / "range.json").write_text(record)
    assert _ranges.finish(tmp_path, {"tool": "detect"}, pytest.fail) == (folder, True)
    (folder / "range.json").write_text(record.replace('"version": 1', '"version": 2'))
    assert _ranges.finish(tmp_path, {"tool": "detect"}, lambda _: None) == (folder, False)


def test_bad_calls_are_refused_and_leave_nothing():
    original = Path(film("in.mkv", 9)).read_bytes()
    Path("short.mkv").write_bytes(original[: len(original) // 2])
    Path("short.y4m").write_bytes(ffmpeg("-i in.mkv -f yuv4mpegpipe -")[:-99])
    Path("text.mp4").write_text("no video")
    Path("link.mkv").symlink_to("in.mkv")
    for folder in "empty", "sizes":
        Path(folder).mkdir()
    cv2.imwrite("sizes/1.png", np.zeros((32, 32), np.uint8))
    cv2.imwrite("sizes/2.png", np.zeros((32, 40), np.uint8))
    before = sorted(Path().rglob("*"))
    for source, destination, options, error, message in [
        ("in.mkv", "link.mkv", {"replace": True}, ValueError, "is an input"),
        ("sizes", "sizes", {"replace": True}, ValueError, "holds the source"),
        ("in.mkv", "text.mp4", {}, FileExistsError, "replace=True"),
        ("none.mkv", "out.mkv", {}, FileNotFoundError, "none.mkv"),
        ("in.mkv", "none/out.mkv", {}, FileNotFoundError, "none"),
        ("short.mkv", "out.mkv", {}, ValueError, "truncated or damaged after"),
        ("short.y4m", "out.mkv", {}, ValueError, "truncated or damaged after 8 frames"),
        ("text.mp4", "out.mkv", {}, ValueError, "is not a video"),
        ("empty", "out", {}, ValueError, "holds no pictures or videos"),
        ("sizes", "out", {}, ValueError, "size changes from 32x32 to 40x32"),
        (["in.mkv", "sizes/1.png"], "out", {}, ValueError, "both pictures and videos"),
        (["in.mkv", "in.mkv"], "out", {}, ValueError, "2 files would each give"),
        ("in.mkv", "out.gif", {}, ValueError, "destination: "),
        ("in.mkv", "out.mp4", {"codec": "ffv1"}, ValueError, "codec: "),
        ("in.mkv", "out.mkv", {"scale": 5}, ValueError, "scale: "),
        ("in.mkv", "out.mkv", {"preset": "opencv"}, ValueError, "preset: "),
        ("in.mkv", "out.mkv", {"workers": 0}, ValueError, "workers: "),
        ("in.mkv", "out.mkv", {"range_size": 0}, ValueError, "range_size: "),
        ("in.mkv", "out.mkv", {"device": "cuda:1"}, ValueError, "device: "),
    ]:
        with pytest.raises(error, match=message):
            distributed.superres(source, destination, **options)
    assert sorted(Path().rglob("*")) == before
    assert Path("in.mkv").read_bytes() == original


@pytest.fixture
def photos():
    Path("photos").mkdir()
    images = {f"{n}.png": squares(*[(4 * n, 12), (80, 32)][: n % 3]) for n in range(1, 8)}
    for name, image in images.items():
        cv2.imwrite(f"photos/{name}", image)
    return images


@pytest.mark.parametrize(
    "options",
    [{}, {"threshold": 0.1, "keep_overlaps": True}, {"roi": np.tri(64, 120, dtype=bool)}],
    ids=["plain", "options", "roi"],
)
def test_detections_are_those_of_one_process(photos, red_model, options):  # noqa: F811
    result = distributed.detect("photos", red_model, **options, range_size=2, workers=2)
    detector = foveal.Detector(red_model, "cpu")
    assert_equal(result.found, {n: detector.detect(p, **options) for n, p in photos.items()})
    assert (list(result.found), result.failed, result.ranges) == (list(photos), {}, 4)
    assert sum(len(boxes) for boxes, _ in result.found.values()) > 0


@needs_command
def test_people_are_those_that_the_command_finds():
    folder = Path(os.environ.get("FOVEAL_DATA", "none"), "people", "val")
    if not folder.is_dir():
        pytest.skip("set FOVEAL_DATA to a folder that holds people/")
    for index, file in enumerate(sorted(folder.iterdir())[5:9]):
        cv2.imwrite(f"{index}.png", cv2.imread(file))
    rows = list(csv.reader(run(f"{COMMAND} detect . -q --csv -").decode().splitlines()))[1:]
    found = distributed.detect(".", range_size=2, workers=2).found
    assert rows
    assert [(name, *np.float32(numbers)) for name, *numbers in rows] == [
        (name, *box, score)
        for name, each in found.items()
        for box, score in zip(*each, strict=True)
    ]


def test_a_bad_picture_costs_only_itself_and_a_rerun_only_what_changed(photos, red_model):  # noqa: F811
    def search(**options):
        return distributed.detect("photos", red_model, keep_in="kept", range_size=2, **options)

    whole = Path("photos/4.png").read_bytes()
    Path("photos/4.png").write_bytes(whole[: len(whole) // 2])
    with pytest.warns(RuntimeWarning, match=r"1 of 7 pictures failed.*4\.png.*truncated"):
        first = search()
    assert (list(first.failed), len(first.found), first.reused) == (["4.png"], 6, 0)

    Path("photos/4.png").write_bytes(whole)
    second, detector = search(), foveal.Detector(red_model, "cpu")
    assert second.reused == 3
    assert_equal(second.found, {name: detector.detect(image) for name, image in photos.items()})
    assert search(threshold=0.1).reused == 0
    assert search(roi=np.ones((64, 120), bool)).reused == 0
    assert distributed.detect("photos", keep_in="kept", range_size=2).reused == 0


def test_the_example_in_the_manual(photos):
    page = Path(__file__).parents[2].joinpath("docs", "distributed.md").read_text()
    film("clip.mp4", 2, "")
    example = {}
    exec(page.split("```python")[1].split("```")[0], example)
    assert list(example["result"].found) == list(photos)
    assert len(pixels("sharp.mkv")) == 4 * len(pixels("clip.mp4"))
