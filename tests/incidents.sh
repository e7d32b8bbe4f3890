#!/usr/bin/env bash
# Records incidents with the default JDK, and scores gclens against the planted causes. The recorder and the scorer are
# in ../shared, which is not part of the repository. Exit status 77 means skipped.
set -euo pipefail
tools=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/../../shared/incidents
gclens=$1

# Prefixes of the recorder's scenario names.
scenarios=(
    crash
    deadlock
    gc-g1
    gc-shenandoah
    hot-thread
    nmt
    profile
)

if [[ ! -x $tools/record-incidents ]] || ! command -v python3 >/dev/null || ! javac=$(command -v javac); then
    echo "This check needs ../shared, Python and a JDK."
    exit 77
fi
incident_directory=$(mktemp -d)
trap 'rm -rf "$incident_directory"' EXIT
"$tools/record-incidents" "$incident_directory" --jdk "$(dirname "$(realpath "$javac")")/.." "${scenarios[@]/#/--only=}"
"$tools/score-incidents" "$gclens" "$incident_directory"
