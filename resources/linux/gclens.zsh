#compdef gclens
# The candidates come from the Bash completion, which is installed in the same prefix.
local script=${functions_source[_gclens]:h:h:h}/bash-completion/completions/gclens
local -a candidates
candidates=(${(f)"$(bash -c 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gclens "$1"; printf "%s\n" "${COMPREPLY[@]}"' \
    $script "${(@)words[1,CURRENT]}")"})
compadd -a candidates
[[ $PREFIX == -* ]] || _files
