# Completion for bash. The program knows its own options; when it offers nothing, a file is wanted.
_unpoint() {
  local word words=()
  # bash makes three words of --option=value.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    [[ $word == = ]] || words+=("$word")
  done
  [[ $word != = ]] || words+=("")
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete "${words[@]}" 2>/dev/null)
}
complete -o default -F _unpoint unpoint
