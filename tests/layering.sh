#!/usr/bin/env bash
# Fails if a file includes a header that its directory must not depend on. The linker does not catch a use of
# inline code, as all targets share one include root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
status=0

# usage: forbid_includes PATTERN PATH...
forbid_includes() {
    if grep -rnE --include='*.cpp' --include='*.h' "^#include [\"<]($1)" "${@:2}"; then
        echo "The includes above are not allowed in ${*:2}." >&2
        status=1
    fi
}

forbid_includes '(logparse|heapdump|jfr|jvmreports|workspace|charts|app)/' core
forbid_includes '(heapdump|jfr|jvmreports|workspace|charts|app)/' logparse
forbid_includes '(logparse|workspace|charts|app)/' heapdump
forbid_includes '(heapdump|workspace|charts|app)/' jvmreports
forbid_includes '(heapdump|jvmreports|live|workspace|charts|app)/' jfr
forbid_includes 'live/' core logparse heapdump jvmreports charts
forbid_includes '(heapdump|jfr|jvmreports|workspace|charts|app)/' live
forbid_includes '(charts|app)/' workspace
forbid_includes 'app/' charts
forbid_includes 'logparse/(envelope|lexer|formats|pipeline|analysis)/' logparse/model
forbid_includes 'logparse/(envelope|lexer|formats|pipeline)/' logparse/analysis workspace charts app
forbid_includes 'logparse/|charts/gc/' charts/data charts/plot
forbid_includes 'qcustomplot|charts/plot/elements' app charts/*.* charts/data charts/gc \
    charts/plot/{chart,crosshair,legend,series_painter,timeline,track_plot}.h
forbid_includes 'logparse/(formats|pipeline)/' logparse/lexer
exit $status
