#!/usr/bin/env bash
# Records the benchmark's heap dumps in the given directory, with the default JDK. Existing files are kept.
# GCLENS_BENCH_LARGE_DUMP=1 adds a dump of 5 GB, whose JVM needs 10 GB of memory.
set -euo pipefail
recorder=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/../../../shared/heap/record-dumps

if [[ ! -x $recorder ]] || ! javac=$(command -v javac); then
    echo "The heap benchmark needs ../shared and a JDK." >&2
    exit 2
fi
mkdir -p "$1"
cd "$1"

# usage: record_dump NAME RECORDER_OPTION...
record_dump() {
    [[ -e $1 ]] && return
    echo "Recording $1" >&2
    "$recorder" unfinished --jdk "$(dirname "$(realpath "$javac")")/.." "${@:2}"
    mv unfinished/*.hprof "$1"
    rm -r unfinished
}

record_dump bench-500 --bench 500
record_dump linked-list --only linked-list
record_dump shared-chains --only shared-chains
[[ -z ${GCLENS_BENCH_LARGE_DUMP:-} ]] || record_dump bench-5000 --bench 5000
