ffmpeg = []
has_ffmpeg = true
# The versions are FFmpeg 5.1's.
foreach name, version : {
  'libavcodec': '>= 59.37',
  'libavfilter': '>= 8.44',
  'libavformat': '>= 59.27',
  'libavutil': '>= 57.28',
  'libswscale': '>= 6.7',
}
  part = dependency(name, version: version, required: get_option('cli'), include_type: 'system')
  has_ffmpeg = has_ffmpeg and part.found()
  ffmpeg += part
endforeach

subdir('xml')

plane_dep = declare_dependency(
  sources: files('plane/bicubic.c'),
  include_directories: include_directories('..'),
)

if not has_ffmpeg
  subdir_done()
endif

io_dep = declare_dependency(
  sources: files(
    'channel.c',
    'chapters.c',
    'clip.c',
    'codecs.c',
    'convert.c',
    'crop.c',
    'decoder.c',
    'deinterlace.c',
    'demuxer.c',
    'encoder.c',
    'exif.c',
    'failure.c',
    'feed.c',
    'filter.c',
    'folder.c',
    'frame.c',
    'index.c',
    'limit.c',
    'log.c',
    'orientation.c',
    'path.c',
    'picture.c',
    'reader.c',
    'side_data.c',
    'staging.c',
    'table/boxes.c',
    'table/csv.c',
    'table/name.c',
    'table/number.c',
    'text_file.c',
    'tracks.c',
    'transcoder.c',
    'writer.c',
  ),
  dependencies: [foveal_dep, plane_dep, xml_dep, ffmpeg],
)
