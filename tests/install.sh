#!/usr/bin/env bash
# usage: install.sh BUILD [CMAKE_OPTION...]
# Installs to a temporary prefix, and uses what was installed as its users would.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
prefix="$temporary_directory/a prefix"
cmake --install "$1" --prefix "$prefix" >/dev/null
cp "$root/resources/samples/parallel-leak.log" "$temporary_directory/gc.log"
cd "$temporary_directory"
PATH=$prefix/bin:$PATH

expect_substring() {
    [[ $2 == *"$3"* ]] && return
    printf '%s: expected "%s" in:\n%s\n' "$1" "$3" "$2" >&2
    exit 1
}

expect_substring "The binary" "$(gclens summary gc.log)" "Heap memory leak"

grep -oE 'application/[a-z-]+' "$prefix/share/mime/packages/gclens.xml" | while read -r type; do
    expect_substring "The desktop entry" "$(cat "$prefix/share/applications/gclens.desktop")" "$type;"
done

cmake -S "$root/docs/example" -B example -DCMAKE_PREFIX_PATH="$prefix" "${@:2}" >/dev/null
cmake --build example >/dev/null
expect_substring "The example" "$(example/verdict gc.log)" "Heap memory leak"

# shellcheck source=resources/linux/gclens.bash
source "$prefix/share/bash-completion/completions/gclens"
get_completions() {
    COMP_WORDS=(gclens "$@")
    COMP_CWORD=$#
    _gclens gclens
    echo "${COMPREPLY[*]}"
}
expect_substring "Completion" "$(get_completions ch)" "chart check"
expect_substring "Completion" "$(get_completions chart --kind live)" "live-set"
expect_substring "Completion" "$(get_completions check --max-p)" "--max-pause --max-p99"

manual=$(gunzip -c "$prefix/share/man/man1/gclens.1.gz" | sed 's/\\-/-/g')
for subcommand in $(get_completions ""); do
    for word in "$subcommand" $(get_completions "$subcommand" -) $(get_completions -); do
        expect_substring "The man page" "$manual" "$word"
        [[ $word == --help ]] || expect_substring "docs/command-line.md" "$(cat "$root/docs/command-line.md")" "$word"
    done
done
