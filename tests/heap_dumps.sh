#!/usr/bin/env bash
# Records heap dumps with the default JDK, and scores gclens against the JVM's own values. The recorder and the scorer
# are in ../shared, which is not part of the repository. Exit status 77 means skipped.
set -euo pipefail
tools=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/../../shared/heap
gclens=$1

if [[ ! -x $tools/record-dumps ]] || ! command -v python3 >/dev/null || ! javac=$(command -v javac); then
    echo "This check needs ../shared, Python and a JDK."
    exit 77
fi
dump_directory=$(mktemp -d)
trap 'rm -rf "$dump_directory"' EXIT
"$tools/record-dumps" "$dump_directory" --jdk "$(dirname "$(realpath "$javac")")/.." \
    --only 'static-map-(gzip|zgc)|thread-local|class-loader|out-of-memory|shared-chains|duplicate-strings|growth'
"$tools/score-dumps" "$gclens" "$dump_directory"
