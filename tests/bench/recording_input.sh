#!/usr/bin/env bash
# Records bench.jfr in the given directory, with the default JDK, unless it exists.
set -euo pipefail
recorder=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/../../../shared/incidents/record-incidents

[[ -e $1/expected.jsonl ]] && exit
if [[ ! -x $recorder ]] || ! javac=$(command -v javac); then
    echo "The profile benchmark needs ../shared and a JDK." >&2
    exit 2
fi
"$recorder" "$1" --jdk "$(dirname "$(realpath "$javac")")/.." --bench
