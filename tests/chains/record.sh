#!/usr/bin/env bash
# usage: record.sh DIRECTORY SCENARIO JAVA_HOME COLLECTOR [PREFIX]
# Runs Shop.java with one planted fault, and leaves in DIRECTORY what an operator would collect with the JDK's tools.
# Each file name starts with PREFIX. COLLECTOR is G1, Parallel, Serial, Z, Shenandoah or ConcMarkSweep.
set -euo pipefail
source_file=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/Shop.java
scenario=$2 bin=$3/bin prefix=${5:-}
mkdir -p "$1"
cd "$1"
class_directory=$(mktemp -d)
pid=
trap '[[ -z $pid ]] || kill -KILL "$pid" 2>/dev/null; rm -rf "$class_directory"' EXIT
"$bin/javac" -J-XX:TieredStopAtLevel=1 -d "$class_directory" "$source_file"

options=(-Xmx64m "-XX:+Use$4GC" -XX:NativeMemoryTracking=summary -Dshop.password=property-secret
    "-XX:StartFlightRecording=settings=profile,name=incident")
if "$bin/java" -Xlog:disable -version 2>/dev/null; then
    options+=("-Xlog:gc*,safepoint:file=${prefix}gc.log:time,uptime,level,tags:filecount=20,filesize=64k")
else
    options+=("-Xloggc:${prefix}gc.log" -XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintGCApplicationStoppedTime)
fi
fatal_error_options=(-XX:+HeapDumpOnOutOfMemoryError -XX:+CrashOnOutOfMemoryError)
case $scenario in
heap) options+=("${fatal_error_options[@]}") ;;
metaspace) options+=("${fatal_error_options[@]}" -XX:MaxMetaspaceSize=48m -Xmx128m -Dshop.step=2000) ;;
native) options+=(-XX:MaxDirectMemorySize=1g -Dshop.step=4000) ;;
gc-threads) options+=(-Xmx96m) ;;
healthy) options+=(-Xms128m -Xmx128m) ;;
esac
ulimit -c 0
SHOP_TOKEN=environment-secret "$bin/java" "${options[@]}" -cp "$class_directory" Shop "$scenario" >"${prefix}console.log" 2>&1 &
pid=$!

run_command() {
    "$bin/jcmd" -J-XX:TieredStopAtLevel=1 "$pid" "$@"
}

until grep -qs Ready "${prefix}console.log"; do
    kill -0 "$pid"
    sleep 0.1
done
if [[ $scenario == heap || $scenario == metaspace ]]; then
    # The JVM writes its recording when it crashes.
    run_command Thread.print >"${prefix}threads-1.txt"
    wait "$pid" 2>/dev/null || true
    pid=
    exit
fi
for index in 1 2 3; do
    run_command VM.native_memory summary >"${prefix}nmt-$index.txt"
    run_command Thread.print >"${prefix}threads-$index.txt"
    sleep 1.5
done
run_command JFR.dump name=incident "filename=$PWD/${prefix}recording.jfr" >/dev/null
run_command GC.heap_dump "$PWD/${prefix}heap.hprof" >/dev/null
if [[ $scenario == native ]]; then
    printf '    Last State:     Terminated\n      Reason:       OOMKilled\n      Exit Code:    137\n' >"${prefix}describe.txt"
fi
kill -KILL "$pid"
wait "$pid" 2>/dev/null || true
pid=
