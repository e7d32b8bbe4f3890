#!/usr/bin/env bash
# Runs a check on the logs in ../shared, which are not part of the repository. Exit status 77 means skipped.
set -euo pipefail
tests=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
shared=$tests/../../shared
check=$1
gclens=$2

if [[ ! -d $shared/corpus ]] || ! command -v python3 >/dev/null; then
    echo "This check needs ../shared and Python."
    exit 77
fi
case $check in
score) "$shared/tools/score" "$gclens" "$shared/corpus" --findings --advice ;;
diagnosis | applications | crash-reports) "$shared/tools/score" "$gclens" "$shared/regressions/$check" --findings --advice ;;
sizing) "$shared/tools/score-sizing" "$gclens" "$shared/sizing" ;;
transport | formats)
    "$shared/tools/score" "$gclens" "$shared/regressions/$check"
    "$shared/tools/score" "$gclens" "$shared/regressions/$check" --findings
    ;;
rewrap)
    # The tool compares pause counts, which are unknown for a log without pauses and for application logs.
    grep -lZ -e Pause -e secs -e exclusive-end --exclude='application-*' "$tests"/fixtures/*.log |
        xargs -0 "$shared/tools/rewrap" "$gclens"
    ;;
esac
