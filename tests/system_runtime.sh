#!/usr/bin/env bash
# usage: system_runtime.sh BUILD_DIRECTORY
# Runs the built and the packaged binary against Debian's own libstdc++ and libgcc_s. An installed GCC 16 normally
# puts its newer runtime first in the search path, which hides a dependency on it. Exit status 77 means skipped.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(cd "$1" && pwd)
sample=$root/resources/samples/parallel-leak.log

if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "This test requires Debian and dpkg-dev."
    exit 77
fi
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
cd "$temporary_directory"

mkdir runtime
# ldconfig points the libstdc++.so.6 symlink at the newest file in its directory, so link the versioned file.
architecture=$(dpkg --print-architecture)
ln -s "$(dpkg-query -L "libstdc++6:$architecture" | grep -E '/libstdc\+\+\.so\.6\.[0-9.]+$')" runtime/libstdc++.so.6
ln -s "$(dpkg-query -L "libgcc-s1:$architecture" | grep -E '/libgcc_s\.so\.1$')" runtime/
cpack --config "$build/CPackConfig.cmake" -B package >/dev/null
dpkg-deb --extract package/*.deb installed

# usage: expect_status STATUS COMMAND...
expect_status() {
    local status=0
    "${@:2}" >output.txt 2>&1 || status=$?
    ((status == $1)) && return
    echo "Expected exit status $1, found $status: ${*:2}" >&2
    cat output.txt >&2
    exit 1
}

export LD_LIBRARY_PATH=$PWD/runtime XDG_CONFIG_HOME=$PWD XDG_RUNTIME_DIR=$PWD
for gclens in "$build/gclens" installed/usr/bin/gclens; do
    expect_status 0 ldd "$gclens"
    expect_status 0 test "$(grep -c "=> $PWD/runtime/" output.txt)" = 2
    expect_status 0 "$gclens" summary "$sample"
    expect_status 0 "$gclens" report "$sample" -o report.pdf
    expect_status 1 "$gclens" check "$root/resources/samples/shop-incident.tar.xz"
    # This error is an exception that is thrown in a parallel loop.
    expect_status 3 "$gclens" summary "$sample" missing.log
    # 124: the window was still running at the timeout.
    expect_status 124 env QT_QPA_PLATFORM=offscreen timeout 2 "$gclens" "$sample"
done
