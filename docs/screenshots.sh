#!/usr/bin/env bash
# Makes the pictures in docs/images from the bundled samples. GCLENS overrides the binary, build/gclens.
set -euo pipefail
if [[ ${1:-} != --inside ]]; then
    exec xvfb-run --auto-servernum --server-args='-screen 0 1700x1000x24 -noreset' "$0" --inside
fi
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
binary=$(realpath "${GCLENS:-$root/build/gclens}")
temporary_directory=$(mktemp -d)
cp "$root"/resources/samples/* "$temporary_directory"
cd "$temporary_directory"
export XDG_CONFIG_HOME=$temporary_directory/config XDG_RUNTIME_DIR=$temporary_directory
openbox &
window_manager_pid=$!
trap 'kill "$window_manager_pid"; rm -rf "$temporary_directory"' EXIT

# usage: wait_until COMMAND...
wait_until() {
    for _ in {1..150}; do
        "$@" &>/dev/null && return
        sleep 0.2
    done
    echo "Timeout after 30 s: $*" >&2
    return 1
}

# "xdotool search" is no alternative: it visits all windows, and exits with BadWindow if the window manager
# destroys the frame of the previous one meanwhile.
is_app_active() {
    [[ $(xdotool getactivewindow getwindowpid) == "$app_pid" ]]
}

# usage: start_window THEME ARGUMENT...
start_window() {
    rm -rf "$XDG_CONFIG_HOME"
    "$binary" --theme "$@" &
    app_pid=$!
    wait_until is_app_active
    xdotool mousemove 0 0
    sleep 2
}

type_line() {
    sleep 1
    xdotool type "$1"
    sleep 0.5
    xdotool key Return
}

save_screenshot() {
    sleep 2
    window=$(xdotool getactivewindow) # Fails if there is none, where import would wait for a click.
    import -window "$window" shot.png
    convert shot.png +dither -colors 255 -strip "PNG8:$root/docs/images/$1.png"
    kill "$app_pid"
    wait "$app_pid" || true
}

# Twelve copies of the G1 sample with scaled durations. Those of checkout-07 are much longer.
write_pod_logs() {
    for number in {01..12}; do
        mkdir -p "checkout/checkout-$number"
        awk -v number="$number" 'BEGIN { srand(number) }
            /Pause/ && $NF ~ /ms$/ { $NF = sprintf("%.3fms", $NF * (number == 7 ? 1 : 0.15) * (0.8 + 0.4 * rand())) }
            { print }' g1-healthy.log >"checkout/checkout-$number/gc.log"
    done
}

# A window that opens before the window manager is ready never becomes active.
wait_until xdotool get_desktop

start_window light shop-incident.tar.xz
sleep 2
xdotool key ctrl+2 ctrl+j
save_screenshot window

start_window dark g1-healthy.log
xdotool key ctrl+g
type_line '2s to 6s'
save_screenshot freeze

start_window light shop-incident.tar.xz
save_screenshot leak

start_window light g1-healthy.log
xdotool key ctrl+3 ctrl+j ctrl+i
save_screenshot gc

write_pod_logs
start_window dark checkout
save_screenshot fleet

start_window light parallel-leak.log
xdotool key ctrl+d
type_line g1-healthy.log
save_screenshot compare

start_window light g1-healthy.log
xdotool key ctrl+4
save_screenshot sizing

# The remaining images require ../shared and a JDK.
jdk_home=$(dirname "$(realpath "$(command -v javac)")")/..
"$root/../shared/heap/record-dumps" dumps --jdk "$jdk_home" --only 'static-map-g1$'
mv dumps/*-static-map-g1.hprof sessions.hprof
start_window light sessions.hprof
xdotool getactivewindow mousemove --window %1 335 199 click 1 mousemove 0 0
save_screenshot heap

"$root/../shared/incidents/record-incidents" incidents --jdk "$jdk_home" --only={deadlock,profile,nmt,crash-signal}
start_window light incidents/*-deadlock/both-jcmd-l.txt
save_screenshot threads

start_window dark incidents/*-profile/profile.jfr
xdotool key ctrl+8
save_screenshot profile

start_window light --memory-limit 300m incidents/*-nmt/summary-[123].txt
save_screenshot native-memory

start_window dark incidents/*-crash-signal/hs_err.log
save_screenshot crash
