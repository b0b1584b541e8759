#!/bin/sh
# Packs what `meson install` gives as one Debian package, and prints its path.
# Usage: deb.sh BUILD FOLDER, where BUILD was set up with --prefix=/usr.
set -eu
umask 022

source=$(cd "$(dirname "$0")/.." && pwd)
build=$(realpath "$1")
mkdir -p "$2"
folder=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

root=$scratch/debian/foveal
meson install -C "$build" --destdir "$root" --strip --quiet >&2
version=$(sed -n 's/^Version: //p' "$root"/usr/lib/*/pkgconfig/foveal.pc)
architecture=$(dpkg --print-architecture)
gzip -9n "$root"/usr/share/man/man1/foveal.1
mkdir -p "$root/usr/share/doc/foveal" "$root/DEBIAN"
cp "$source/LICENSE" "$root/usr/share/doc/foveal/copyright"
cp "$source/README.md" "$root/usr/share/doc/foveal"
cp -r "$source/docs" "$root/usr/share/doc/foveal"
chmod -R u+w,go=rX "$root"
chmod a-x "$root"/usr/lib/*/lib*.so.*.*

echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
for library in libfoveal libfoveal-xml; do
    echo "$library ${version%%.*} foveal (>= $version)"
done >"$root/DEBIAN/shlibs"
(cd "$root" && find usr -type f | sort | xargs md5sum >DEBIAN/md5sums)

touch debian/control  # dpkg-shlibdeps insists on one.
depends=$(dpkg-shlibdeps -O -xfoveal "$root/usr/bin/foveal" "$root"/usr/lib/*/lib*.so.*.*)
cat >"$root/DEBIAN/control" <<CONTROL
Package: foveal
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-Foveal} <${DEBEMAIL:-foveal@localhost>}
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}
Suggests: ocl-icd-libopencl1, libopenblas0, libexpat1-dev, zlib1g-dev
Section: graphics
Priority: optional
Description: computer vision and video super-resolution on CPUs and GPUs
 The foveal command, and the C library with its headers. They give the same
 bytes on CPU SIMD, CUDA and OpenCL, whose drivers are found at run time.
CONTROL

package=$folder/foveal_${version}_$architecture.deb
dpkg-deb --root-owner-group -z2 --build "$root" "$package" >/dev/null
echo "$package"
