# The candidates come from the Bash completion, which is installed in the same prefix.
set -g __gclens_bash_completion (status dirname)/../../bash-completion/completions/gclens

function __gclens_list_candidates
    set -l current_word (commandline -ct)
    bash -c 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gclens "$1"; printf "%s\n" "${COMPREPLY[@]}"' \
        $__gclens_bash_completion (commandline -opc) "$current_word" | string match -rv '^$'
end

complete -c gclens -a '(__gclens_list_candidates)'
