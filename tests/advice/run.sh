#!/usr/bin/env bash
# For each kind of advice: provokes the finding in a real JVM, runs the JVM again with the recommended flags, and
# checks that it completes and that the finding is gone. It depends on timing, so it needs an idle machine and is
# not part of CI.
#
# usage: run.sh GCLENS [SCENARIO_REGEX]
# Requires jq, and java and javac from JDK 17 or later. Set JAVA8 to a JDK 8 java for the scenarios that need it.
set -euo pipefail
gclens=$(realpath "${1:?usage: run.sh GCLENS [SCENARIO_REGEX]}")
scenario_pattern=${2:-}
work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
javac --release 8 -Xlint:-options -d "$work_directory" "$(dirname "${BASH_SOURCE[0]}")/Workload.java"
cd "$work_directory"
failure_count=0

# usage: run_jvm JVM_OPTION...
# Writes the summary of the JVM's output to summary.json, and returns the JVM's exit status.
run_jvm() {
    local status=0
    rm -f gc.log ./*.hprof
    timeout 120 "$java" "$@" -cp . Workload >console.log 2>&1 || status=$?
    # The recommended logging flags write to gc.log.
    # shellcheck disable=SC2086 # goals is a list of options.
    "$gclens" summary --json ${goals:-} "$([[ -f gc.log ]] && echo gc.log || echo console.log)" >summary.json \
        2>/dev/null || echo '{"findings": []}' >summary.json
    return $status
}

# usage: has_finding ID_REGEX MIN_SEVERITY
has_finding() {
    jq -e --arg id "$1" --arg minimum "$2" '["note", "warning", "critical"] as $order
        | any(.findings[]; (.id | test("^(" + $id + ")$"))
            and (.severity as $severity | $order | index($severity)) >= ($order | index($minimum)))' \
        summary.json >/dev/null
}

report_result() {
    printf '%-4s  %-24s %s\n' "$1" "$name" "$2"
    [[ $1 != FAIL ]] || failure_count=$((failure_count + 1))
}

# usage: [variable=value...] check_advice NAME FINDING_ID_REGEX JVM_OPTION...
#   java, logging   the JVM and its logging options
#   goals           options for gclens summary
#   expectation     "gone" (the default); "harmless" if the finding may remain as a note; "survives" if no flag
#                   can remove it
#   uses_collector_advice   if set, applies the recommended collector instead of the flags
check_advice() {
    local name=$1 finding_id=$2 java=${java-java} options flags removed_flag
    [[ $name =~ $scenario_pattern ]] || return 0
    [[ -n $java ]] || { report_result skip 'JAVA8 is not set'; return; }
    read -ra options <<<"${logging:--Xlog:gc*}"
    options+=("${@:3}")
    run_jvm "${options[@]}" || true
    has_finding "$finding_id" note || { report_result FAIL "the workload did not provoke $finding_id"; return; }

    mapfile -t flags < <(jq -r '.recommended_flags[]' summary.json)
    while read -r removed_flag; do
        mapfile -t options < <(printf '%s\n' "${options[@]}" | grep -vxFe "$removed_flag")
    done < <(jq -r '.flag_changes[] | select(.proposed == null) | .current' summary.json)
    if [[ ${uses_collector_advice:-} ]]; then
        mapfile -t options < <(printf '%s\n' "${options[@]}" | grep -v -e '^-XX:+Use.*GC$' -e '^-Xmn')
        mapfile -t flags < <(jq -r '.collector_advice // "" | scan("-XX:[+]\\w+")' summary.json)
        ((${#flags[@]} > 0)) || { report_result FAIL 'no collector was recommended'; return; }
    fi

    # The last occurrence of an option takes effect.
    if ! run_jvm "${options[@]}" "${flags[@]}"; then
        report_result FAIL "the JVM failed with ${flags[*]}: $(grep -m 1 -E 'Error|Unrecognized' console.log || true)"
    elif [[ ${expectation:-} != survives ]] \
        && has_finding "$finding_id" "$([[ ${expectation:-} == harmless ]] && echo warning || echo note)"; then
        report_result FAIL "$finding_id remains with ${flags[*]}"
    else
        report_result pass "${flags[*]}"
    fi
}

check_advice out-of-memory out-of-memory -XX:+UseSerialGC -Xms48m -Xmx48m -Dlive=60
check_advice heap-exhausted heap-exhausted -XX:+UseSerialGC -Xms64m -Xmx64m -Dlive=55 -Dallocated=200
check_advice small-old-generation old-full -XX:+UseSerialGC -Xms72m -Xmx72m -Dlive=36 -Dqueued=3 -DqueuedPercent=10
check_advice small-initial-heap old-full -XX:+UseSerialGC -Xms8m -Xmx1g -Dlive=60
goals='--min-throughput 80' check_advice small-young-generation low-throughput -XX:+UseSerialGC -Xms128m -Xmx128m \
    -Xmn2m -DpacingMs=0 -Dallocated=20000 -DqueuedPercent=1
check_advice premature-promotion premature-promotion -XX:+UseSerialGC -Xms96m -Xmx96m -Xmn16m -Dqueued=4 \
    -DqueuedPercent=30 -Dallocated=2500
check_advice evacuation-failure promotion-failure -XX:+UseG1GC -Xms64m -Xmx64m -Dlive=36 -Dqueued=14 -DqueuedPercent=60 \
    -Dallocated=600
check_advice humongous-allocation humongous-allocation -XX:+UseG1GC -Xms128m -Xmx128m -DarrayKb=3000
check_advice allocation-stall allocation-stall -XX:+UseZGC -Xms64m -Xmx64m -Dlive=40
check_advice degenerated-gc degenerated-gc -XX:+UseShenandoahGC -Xms64m -Xmx64m -Dlive=52 -Dallocated=1000
expectation=harmless check_advice explicit-gc explicit-gc -XX:+UseG1GC -Xms512m -Xmx512m -Dlive=60 -DexplicitGcInterval=100
expectation=survives check_advice direct-buffers explicit-gc -XX:+UseParallelGC -Xms512m -Xmx512m \
    -XX:MaxDirectMemorySize=16m -DdirectKb=512 -Dallocated=600
check_advice metaspace-threshold metaspace-gc -XX:+UseSerialGC -Xms256m -Xmx256m -XX:MetaspaceSize=4m -Dclasses=1500 \
    -Dallocated=500
check_advice oversized-heap oversized-heap -XX:+UseSerialGC -Xms1g -Xmx1g -Dallocated=3000 -DdirectKb=256
check_advice metaspace-limit out-of-memory -XX:+UseSerialGC -Xms256m -Xmx256m -XX:MaxMetaspaceSize=6m -Dclasses=450 \
    -Dallocated=100
check_advice large-young-generation old-full -XX:+UseSerialGC -Xms200m -Xmx200m -Xmn150m -Dlive=44 -Dqueued=6 -DqueuedPercent=3
goals='--max-pause 32ms' check_advice pause-time-target long-pause -XX:+UseG1GC -Xms2g -Xmx2g \
    -XX:+AlwaysPreTouch -XX:MaxGCPauseMillis=2000 -Dqueued=400 -DqueuedPercent=40 -Dallocated=4000 -DpacingMs=0
goals='--max-pause 60ms' check_advice page-faults kernel-time -XX:+UseSerialGC -Xms1g -Xmx1g -Xmn400m -Dqueued=4 \
    -Dlive=300 -Dallocated=500
goals='--max-pause 100ms' logging='-Xlog:gc*,safepoint' expectation=survives check_advice time-to-safepoint slow-safepoint \
    -XX:+UseSerialGC -Xms256m -Xmx256m -DcountedLoop=true -Dallocated=600
expectation=survives check_advice heap-leak heap-leak -XX:+UseSerialGC -Xms128m -Xmx128m -Dlive=1 -DleakedKb=50 \
    -DexplicitGcInterval=100
goals='--max-metaspace 40m' expectation=survives check_advice class-loader-leak metaspace-leak -XX:+UseSerialGC -Xmx128m \
    -XX:MaxMetaspaceSize=40m -DleakedClasses=3 -Dallocated=670 -DexplicitGcInterval=50
logging=-Xlog:gc check_advice sparse-logging sparse-logging -XX:+UseG1GC -Xmx128m -Dallocated=500
goals='--max-pause 80ms' uses_collector_advice=1 check_advice collector long-pause -XX:+UseSerialGC -Xms640m -Xmx640m \
    -Xmn16m -Dlive=400 -Dqueued=4 -DqueuedPercent=30 -Dallocated=7000 -DpacingMs=0

java=${JAVA8:-} logging='-Xloggc:gc.log -XX:+PrintGCDetails'
check_advice late-cms-cycle 'old-full|concurrent-mode-failure' -XX:+UseConcMarkSweepGC -Xms192m -Xmx192m -Xmn16m \
    -XX:CMSInitiatingOccupancyFraction=99 -XX:+UseCMSInitiatingOccupancyOnly -Dlive=20 -Dqueued=8 -DqueuedPercent=30 \
    -Dallocated=900 -DpacingMs=4
check_advice concurrent-mode-failure concurrent-mode-failure -XX:+UseConcMarkSweepGC -Xms192m -Xmx192m -Xmn16m \
    -Dlive=150 -Dqueued=8 -DqueuedPercent=30 -Dallocated=800
check_advice ineffective-flag bad-flag -XX:+UseParallelGC -Xmx128m -XX:G1ReservePercent=20 -Dallocated=500

((failure_count == 0))
