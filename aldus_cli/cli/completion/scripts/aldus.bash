# Completion for aldus, from `aldus completion bash`.
# The answer's first line is its kind. Each other is one offer, already quoted, and is never expanded here.

_aldus() {
    local kind line
    COMPREPLY=()
    {
        IFS= read -r kind
        while IFS= read -r line; do COMPREPLY+=("$line"); done
    } < <(command aldus --complete bash "${COMP_LINE:0:COMP_POINT}" "$2" "${COMP_TYPE-9}" </dev/null 2>/dev/null)
    case $kind in
        files) compopt -o default ;;
        folders) compopt -o dirnames ;;
        stems) compopt -o nospace ;;
        words) compopt -o nosort ;;
    esac 2>/dev/null
    return 0
}

complete -F _aldus aldus
