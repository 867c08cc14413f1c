# shellcheck shell=bash
# Bash completion for ptcube and ptcube-bench. It reads their --help each time, so it fits any version.

# _ptcube_help PROGRAM [COMMAND], with one line an option
_ptcube_help() {
    ARGP_HELP_FMT=rmargin=10000 "$@" --help 2>/dev/null
}

# The filters below read that help.

# The single words in a sentence such as "Which: a, b (not c) or a file (default: d)", or
# in "a: this; b: that"
_ptcube_names() {
    sed -E '/^ *[a-z-]+: /{s/: [^;]*//g; s/;/,/g; }
        s/^ *([A-Z][^:(]*: )?//; s/ \(default: ([a-z0-9]+)\)$/, \1/; s/ \([^)]*\)//g
        s/[;.]( .*)?$//; s/,? or /, /g; s/, /\n/g' | awk '/^[a-z][a-z0-9-]+$/ && !seen[$0]++'
}

# _ptcube_list TITLE: the names in the sentence, or the first column of the table, with that title
_ptcube_list() {
    sed -n "/^$1: /p; /^$1:\$/,/^\$/s/^  \([a-z][a-z-]*\).*/\1/p" | _ptcube_names
}

_ptcube_options() {
    sed -nE 's/^  (-., |    )(--[a-z0-9-]+).*/\2/p'
}

# _ptcube_values OPTION: the names in its description, or for --format in a table of Formats
_ptcube_values() {
    local help title=${1#--}
    help=$(cat)
    sed -nE "/^ +(-., )?$1=[^ ]*(NAME|LIST)/{s/^ +(-., )?[^ ]+ *//; /^\$/n; p; }" <<<"$help" |
        _ptcube_names
    _ptcube_list "${title^}s" <<<"$help"
}

_ptcube() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 command=${COMP_WORDS[1]} help words=
    if [[ $program == *-bench ]]; then
        # Its own --help would start MPI.
        program=${program%-bench} command=bench
    elif ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        command=
    fi
    # Bash breaks --option=value into three words.
    if [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    elif [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 1]} current=
    fi
    help=$(_ptcube_help "$program" ${command:+"$command"})
    if [[ $1 == *-bench ]]; then
        help=$(sed -E '/^ (Simulation|Starting the ranks):$/,/^$/d' <<<"$help")
    fi
    if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
        words= # another program's command line
    elif [[ $current == -* ]]; then
        words=$(_ptcube_options <<<"$help")
    elif [[ $previous =~ ^--[a-z0-9-]+$ && $help == *" $previous="* ]]; then
        words=$(_ptcube_values "$previous" <<<"$help")
    else
        words=$(_ptcube_list Commands <<<"$help" && _ptcube_list Operations <<<"$help")
    fi
    # In a list, only the part after the last comma is being typed. With no match, bash offers files.
    mapfile -t COMPREPLY < <(compgen -P "${current%"${current##*,}"}" -W "$words" -- "${current##*,}")
}

complete -o default -F _ptcube ptcube ptcube-bench
