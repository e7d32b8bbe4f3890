#!/usr/bin/env bash
# usage: run.sh GCLENS [SCENARIO:COLLECTOR...]
# Records an incident in a real JVM for each argument, or for each scenario under three collectors. Checks that the
# verdict and page one of the report name the planted cause, and that the report has no private value.
# JAVA_HOME selects the JDK. With GCLENS_INCIDENT_DIRECTORY, the recordings are kept there and reused.
set -euo pipefail
script_directory=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
gclens=$(realpath "$1")
java_home=${JAVA_HOME:-$(dirname "$(realpath "$(command -v javac)")")/..}
cases=("${@:2}")
((${#cases[@]})) || cases=({heap,metaspace,native,lock,cpu,gc-threads,healthy}:{G1,Parallel,Z} safepoint:{Serial,Parallel})
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT

declare -A expected_patterns=(
    [heap]='The heap .*ran out.*Cart\.items.*CartService\.add'
    [metaspace]='Metaspace .*ran out.*PluginRegistry\.plugins.*PluginLoader'
    [native]='killed.*(Other|Internal) .*BufferPool\.buffers'
    [lock]='lock on Ledger.*nightly-batch.*Ledger\.reconcile'
    [safepoint]='slow to reach a safepoint.*SearchIndex\.'
    [cpu]='PriceEngine\.findBestPrice'
    [gc-threads]='(GC overhead|allocation stall).*Shop\.catalog'
    [healthy]='Healthy|No problems'
)

status=0
for test_case in "${cases[@]}"; do
    scenario=${test_case%:*}
    directory=${GCLENS_INCIDENT_DIRECTORY:-$temporary_directory}/$scenario-${test_case#*:}
    [[ -d $directory ]] || "$script_directory/record.sh" "$directory" "$scenario" "$java_home" "${test_case#*:}"
    summary=$("$gclens" summary "$directory" --json 2>/dev/null)
    verdict=$(sed -n 's/^  "verdict": //p' <<<"$summary")
    "$gclens" report "$directory" -o "$temporary_directory/report.pdf" 2>/dev/null
    first_page=$(pdftotext -l 1 "$temporary_directory/report.pdf" - | tr '\n' ' ')
    errors=()
    [[ $verdict =~ ${expected_patterns[$scenario]} ]] || errors+=("the verdict does not name the cause")
    [[ $first_page =~ ${expected_patterns[$scenario]} ]] || errors+=("page one does not name the cause")
    [[ $summary != *'"jvms"'* ]] || errors+=("the files are not of one JVM")
    [[ $scenario != healthy || ! $summary =~ \"severity\":\ \"(warning|critical) ]] || errors+=("it has a finding")
    [[ ! "$summary $(pdftotext "$temporary_directory/report.pdf" -)" =~ -secret|private-note ]] || errors+=("a private value is shown")
    echo "$test_case: ${errors[*]:-ok}: $verdict"
    ((${#errors[@]} == 0)) || status=1
done
exit $status
