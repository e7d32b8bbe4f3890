# Completion for gclens. Subcommands, options and their choices come from its own --help.
# shellcheck disable=SC2207 # The words that compgen gives here have no blanks.
_gclens() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} subcommands subcommand=() help words
    subcommands=$("$1" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$subcommands"; then
        subcommand=("${COMP_WORDS[1]}")
    fi
    help=$("$1" "${subcommand[@]}" --help)
    if [[ $word == -* ]]; then
        words=$(grep -oE -- '^  (-[a-z],)?--[a-z0-9-]+' <<<"$help" | grep -oE -- '--.*')
    elif [[ $previous == --* ]]; then
        words=$(grep -E -- "^  $previous " <<<"$help" | sed -n 's/.*{\(.*\)}.*/\1/p' | tr , ' ')
    elif ((COMP_CWORD == 1)); then
        words=$subcommands
    fi
    COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _gclens gclens
