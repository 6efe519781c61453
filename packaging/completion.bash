# shellcheck shell=bash
# Bash completion for topocast. It asks the program's own help, so it is never out of date.

_topocast_listed() {
    sed -n "/^$1/,/^\$/s/^  \([a-z][^ ]*\) .*/\1/p"
}

_topocast() {
    local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local first=1 i help choices
    # The command that emulate or simulate runs follows "--".
    for ((i = 2; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == -- && ${COMP_WORDS[1]} == *mulate ]] && first=$((i + 1))
    done
    help=$("$program" "${COMP_WORDS[first]}" --help 2>/dev/null)

    if ((COMP_CWORD == first)); then
        choices=$("$program" --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$(echo "$help" | sed -n 's/^  \(--[a-z-]*\).*/\1/p')
    else
        case $before in
        --algo) choices="all $(echo "$help" | _topocast_listed Algorithms)" ;;
        --mapper) choices=$("$program" map --help | _topocast_listed Mappers) ;;
        --tree) choices="all $(echo "$help" | _topocast_listed Trees)" ;;
        job) choices=$(echo "$help" | _topocast_listed Jobs) ;;
        lab) choices=$(echo "$help" | _topocast_listed Actions) ;;
        --[a-z]*) choices=$(echo "$help" | sed -n "s/^  ${before//[^a-z-]/} \([a-z0-9-]*|[a-z0-9|-]*\).*/\1/p" | tr '|' ' ') ;;
        esac
    fi
    # shellcheck disable=SC2207 # the choices are plain words, and old bash has no mapfile
    COMPREPLY=($(compgen -W "${choices:-}" -- "$word"))
}

complete -o default -F _topocast topocast
