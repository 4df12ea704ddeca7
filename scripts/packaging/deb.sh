#!/bin/sh
# deb.sh WORK OUT   packs the tree that was installed in WORK/debian/moonlit into a .deb in the folder OUT
set -eu
umask 022

tree=$1/debian/moonlit
version=$("$tree/usr/bin/moonlit" --version | cut -d' ' -f2)

strip --strip-unneeded "$tree/usr/bin/moonlit" "$tree/usr/lib/lua/5.4/moonlit.so"
install -Dm644 LICENSE "$tree/usr/share/doc/moonlit/copyright"
install -m644 CHANGELOG.md "$tree/usr/share/doc/moonlit/changelog"
gzip -9n "$tree/usr/share/man/man1/moonlit.1" "$tree/usr/share/doc/moonlit/changelog"
ln -s ../../lua/5.4/moonlit/doc "$tree/usr/share/doc/moonlit/manual"

# dpkg-shlibdeps works only in a source package's folder, but reads nothing from its control file.
touch "$1/debian/control"
mkdir "$tree/DEBIAN"
libraries=$(cd "$1" && dpkg-shlibdeps -O debian/moonlit/usr/bin/moonlit)

cat >"$tree/DEBIAN/control" <<CONTROL
Package: moonlit
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The moonlit authors
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, fonts-dejavu-core
Suggests: ffmpeg, lua5.4, lua-busted
Section: graphics
Priority: optional
Description: playground for materials written in Lua
 Write a lighting model in ordinary Lua, save, and see it at once. moonlit
 compiles the functions to SIMD code and draws them on the CPU, so a shader
 can print from a pixel and be tested with no GPU.
CONTROL

dpkg-deb --root-owner-group --build "$tree" "$2"
