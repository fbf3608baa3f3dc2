#compdef aldus
# Completion for aldus, from `aldus completion zsh`.
# The answer's first line is its kind. Each other is a word, a tab and what it stands for, and is never evaluated.

_aldus() {
  local line expl
  local -a answer offers shown layout ending
  answer=("${(@f)$(command aldus --complete zsh "${(@Q)words[2,CURRENT-1]}" "${compstate[quote]}$PREFIX" \
    </dev/null 2>/dev/null)}")
  case $answer[1] in
    files) compset -P 1 '--*='; _files; return ;;
    folders) compset -P 1 '--*='; _files -/; return ;;
    stems) ending=(-S '') ;;
  esac
  for line in "${(@)answer[2,-1]}"; do
    offers+=("${line%%$'\t'*}")
    shown+=("${line/$'\t'/  }")
    [[ $line == *$'\t'* ]] && layout=(-l)
  done
  (( $#offers )) || return 1
  _wanted -V values expl aldus compadd -M 'm:{a-zA-Z}={A-Za-z}' "${layout[@]}" "${ending[@]}" -d shown -a offers
}

if [[ $funcstack[1] == _aldus && -n $CURRENT ]]; then
  _aldus "$@"
else
  compdef _aldus aldus
fi
