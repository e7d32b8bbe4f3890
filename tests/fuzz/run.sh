#!/usr/bin/env bash
# usage: run.sh BUILD TARGET [OPTION...]
# Seeds one target from the fixtures, and runs it with libFuzzer's OPTIONs. Finds and the corpus stay in BUILD/fuzz.
set -euo pipefail
tests=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
fixtures=$tests/fixtures
build=$1
target=$2
mkdir -p "$build/fuzz/$target"
cd "$build/fuzz/$target"

# Small pieces run many times faster than whole logs.
seed_from() {
    for file in "$@"; do
        split -C 3000 "$file" "seed-$(basename "$file")-"
    done
}

seed_containers() {
    head -c 1500 "$1" >plain
    tail -c +1000 "$1" | head -c 1500 >overlapping
    local seed tool
    seed=seed-$(basename "$1")
    for tool in gzip bzip2 xz zstd; do
        "$tool" -c plain >"$seed.$tool"
    done
    tar -c -b 1 -f "$seed.tar" plain overlapping
    tar -c -z -f "$seed.tgz" plain "$seed.xz"
    zip -q - plain overlapping >"$seed.zip"
    iconv -f UTF-8 -t UTF-16 plain >"$seed.utf16"
    sed 's|"|\\"|g; s|.*|{"log":"&\\n","time":"2027-01-04T09:00:00.123Z"}|' plain >"$seed.json"
    sed 's|"|\\"|g; s|.*|{"ts":1798916400006,"k":{"pod":"a"},"x":["&"]},|' plain | tr -d '\n' | sed 's|^|{"hits":[|' >"$seed.array"
    sed 's|"|""|g; s|.*|"Jan 2, 2027 @ 19:00:00.004","&",a|; 1i time,message,pod' plain >"$seed.csv"
    sed 's|"|\\"|g; s|.*|ts=1798916400.25 host=a msg="&"|' plain >"$seed.logfmt"
    sed -E 's|(.{0,30})(.*)|2027-01-04T09:00:00Z stdout P \1\n2027-01-04T09:00:00Z stdout F \2|' plain >"$seed.cri"
    sed 's|>|\&gt;|g; 0~3s|^|item 42|' plain >"$seed.html"
    grep -Hn '' plain >"$seed.grep"
    fold -w 60 plain >"$seed.wrapped"
    tac plain >"$seed.reversed"
    cat overlapping plain >"$seed.reordered"
    paste -d '\n' <(sed 's|^|[pod/a] |' plain) <(sed 's|^|b app |' overlapping) >"$seed.interleaved"
    printf '%s\n====\n%s\r\n' "$(cat overlapping)" "$(cat plain)" >"$seed.set"
    rm plain overlapping
}

fuzzer=text_fuzzer
max_length=8000
case $target in
legacy) seed_from "$fixtures"/jdk8-* "$tests/../resources/samples/parallel-leak.log" ;;
unified) seed_from "$fixtures"/jdk[12]* ;;
openj9) cp "$fixtures"/openj9-* . ;;
ibm-j9) cp "$fixtures"/ibm-j9-* . ;;
jrockit) seed_from "$fixtures"/jrockit-* ;;
native-image) seed_from "$fixtures"/native-image* ;;
application) seed_from "$fixtures"/application-* ;;
jstat) seed_from "$fixtures"/jstat-* ;;
snapshot) seed_from "$fixtures"/heap-info.txt "$fixtures"/histogram-* ;;
input)
    fuzzer=input_fuzzer
    for name in jdk8-parallel-plain.log jdk8-cms-failure.log jdk21-zgc-plain.log jstat-gc.txt; do
        seed_containers "$fixtures/$name" || true # `head` closes its pipe early.
    done
    ;;
jvm-report)
    fuzzer=jvm_report_fuzzer
    export GCLENS_FUZZ_SEEDS=$PWD
    ;;
live)
    fuzzer=live_fuzzer
    max_length=33000
    for collector in Serial G1 Z Shenandoah; do
        java "-XX:+Use${collector}GC" -XX:+PerfDataSaveToFile "-XX:PerfDataSaveFile=seed-$collector" -version 2>/dev/null
    done
    java '-XX:OnError=a b' -XX:OnError=c -XX:+PrintFlagsFinal -version 2>/dev/null | split -C 3000 - seed-flags-
    printf 'jvm_args: -Xmn1g -Da=b -XX:C=1m\n[System properties]\nos.name=Linux\n' >seed-properties
    ;;
hprof | jfr | threads)
    fuzzer=${target}_fuzzer
    export GCLENS_FUZZ_SEEDS=$PWD
    ;;
*)
    echo "The targets are legacy, unified, openj9, ibm-j9, jrockit, native-image, application, jstat, snapshot, jvm-report, threads, jfr, live, input and hprof." >&2
    exit 2
    ;;
esac
# Every text in the lexer rules goes into the dictionary.
find "$tests/../logparse/formats" -name '*_lexer.cpp' -exec grep -ohE '"[^"\\]{2,60}"' {} + | sort -u >"../$target.words"
exec "$build/$fuzzer" -dict="../$target.words" -max_len="$max_length" -timeout=20 -artifact_prefix="../$target-" "${@:3}" .
