#!/usr/bin/env bash
# Makes the benchmark's inputs, about 12 GB, in the given directory. Existing files are kept.
set -euo pipefail
tests=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
shared=$tests/../../shared
size=200000000
export LC_ALL=C

if [[ ! -x $shared/jvm/grow-log ]]; then
    echo "The benchmark grows its inputs from the logs in ../shared. Without those, give it a log of your own." >&2
    exit 2
fi
mkdir -p "$1"/{plain,other,wrapped,rest}
cd "$1"

# Runs the command, which writes to standard output, unless the file exists.
make_file() {
    [[ -e $1 ]] && return
    echo "Making $1" >&2
    "${@:2}" >unfinished
    mv unfinished "$1"
}

grow_log() {
    "$shared/jvm/grow-log" "$1" grown --size "${2:-200M}" >/dev/null
    cat grown
    rm grown
}

# One line of the GC log after every 99 of the application's, as stack traces and as log records.
mix_with_application_output() {
    awk -v size=$size '{
        for (i = 0; i < 99; i++) {
            if (i < 80)
                line = sprintf("2027-01-04 09:%02d:%02d.%03d  INFO 4711 --- [nio-8080-exec-%d] c.e.shop.OrderService : " \
                    "Order %d for customer %d was stored in %d ms (items=%d, total=%d.%02d)", NR / 60 % 60, NR % 60,
                    i * 7, i % 10, NR * 99 + i, NR % 9973, i, i % 7, NR % 500, i)
            else
                line = sprintf("\tat com.example.shop.OrderRepository.save(OrderRepository.java:%d) ~[shop.jar:1.4]", i)
            print line
            written += length(line) + 1
        }
        print
        if (written > size) exit
    }' "$1"
}

# The fixture's collections again and again, ten seconds apart.
write_openj9() {
    awk -v size=$size '/<exclusive-start/ { started = 1 } /<\/verbosegc/ { next }
        started { body = body $0 "\n"; next } { print }
        END {
            parts = split(body, part, /2027-01-04T09:00:0/)
            for (n = 0; n * length(body) < size; n++) {
                time = sprintf("2027-01-%02dT%02d:%02d:%d", 4 + n / 8640, n / 360 % 24, n / 6 % 60, n % 6)
                for (i = 1; i <= parts; i++) printf "%s%s", (i > 1 ? time : ""), part[i]
            }
        }' "$tests/fixtures/openj9-gencon.log"
}

write_jstat() {
    head -n 1 "$tests/fixtures/jstat-gc.txt"
    awk -v size=$size 'BEGIN {
        for (n = 0; n * 205 < size; n++) {
            young = int(n / 3); full = int(n / 900)
            printf "%15.1f %11.1f %11.1f %11.1f %11.1f %12.1f %12.1f %12.1f %12.1f %10.1f %10.1f %9.1f %9.1f " \
                "%6d %9.3f %5d %8.3f %5s %9s %9.3f\n", n + 1, 768, 768, young % 2 * 700, (young + 1) % 2 * 700, 6656,
                n % 3 * 2000 + 500, 57344, 20000 + young % 300 * 100, 896, 701.8, 128, 65.1, young, young * 0.002, full,
                full * 0.03, "-", "-", young * 0.002 + full * 0.03
        }
    }'
}

write_only_failures() {
    awk -v size=$size 'BEGIN {
        for (n = 0; n * 160 < size; n++)
            printf "%.3f: [GC (Allocation Failure) --[PSYoungGen: 26656K->26656K(29696K)] %dK->92191K(95232K), %.7f secs] " \
                "[Times: user=0.02 sys=0.00, real=0.01 secs] \n", 1 + n / 10, 79000 + n % 997, 0.01 + n % 101 / 10000
    }'
}

for name in jdk8-parallel jdk8-cms jdk8-g1 jdk17-g1 jdk21-zgc; do
    make_file "plain/$name" grow_log "$shared/corpus/bench/$name.log.gz"
done
for name in jdk8-cms-sawtooth-everything jdk8-serial-premature-promotion-everything jdk11-serial-leak-gc \
    jdk17-shenandoah-healthy-all jdk21-g1-promotion-failure-age-ids jdk25-parallel-healthy-debug jdk25-zgc-healthy-all \
    jdk8-parallel-leak-verbose jdk11-cms-sawtooth-gc-none jdk17-g1-warmup-gc jdk17-shenandoah-leak-gc jdk17-zgc-leak-gc; do
    make_file "other/$name" grow_log "$shared/corpus/jvm/$name.log"
done
for name in jdk8-parallel jdk17-g1; do
    make_file "wrapped/$name.kubectl" sed 's|^|[pod/shop-7d4b9c-x2x4q/app] 2027-01-04T09:00:00.123456789Z |' "plain/$name"
    make_file "wrapped/$name.journald" sed 's|^|Jan 04 09:00:00 shop-1 java[4711]: |' "plain/$name"
    make_file "wrapped/$name.json" sed 's|>|\\u003e|g; s|^|{"log":"|; s|$|\\n","stream":"stdout","time":"2027-01-04T09:00:00.123456789Z"}|' "plain/$name"
    make_file "wrapped/$name.json-reversed" tac "wrapped/$name.json"
    make_file "wrapped/$name.csv" sed 's|"|""|g; s|.*|2027-01-04T09:00:00.123Z,"&",shop-7d4b9c-x2x4q|; 1i time,message,pod' "plain/$name"
    make_file "wrapped/$name.reversed" tac "plain/$name"
    make_file "wrapped/$name.utf16" iconv -f UTF-8 -t UTF-16 "plain/$name"
    make_file "wrapped/$name.gz" gzip -c "plain/$name"
done
make_file rest/application mix_with_application_output plain/jdk8-parallel
make_file rest/openj9 write_openj9
make_file rest/jstat write_jstat
make_file rest/only-failures write_only_failures
make_file rest/2-gigabytes grow_log "$shared/corpus/bench/jdk8-parallel.log.gz" 2000M
make_file rest/5-million head -n 5000000 rest/2-gigabytes
if [[ ! -d rest/rotated ]]; then
    mkdir -p pieces
    split -n l/1000 -d -a 3 plain/jdk17-g1 pieces/gc.log.
    mv pieces rest/rotated
fi
if [[ ! -d fleet ]]; then
    # 500 JVMs of 2 MB. Each has other digits in its first durations, so that none is a copy of another.
    recordings=(plain/*)
    for index in {000..499}; do
        mkdir -p "pods/pod-$index"
        head -c 2000000 "${recordings[10#$index % ${#recordings[@]}]}" |
            sed -E "1,200 { s/\.[0-9]{3}ms/.${index}ms/; s/(\.[0-9]{4})[0-9]{3} secs/\1$index secs/g }; \$d" >"pods/pod-$index/gc.log"
    done
    mv pods fleet
fi
