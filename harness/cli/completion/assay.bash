# shellcheck shell=bash
_assay() {
  local word last='' words=()
  # Bash cuts a word at = and :, and replaces only what follows the last of them.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    if [[ $last && ($word == [=:] || $last == [=:]) ]]; then words[-1]+=$word; else words+=("$word"); fi
    last=$word
  done
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" __complete "${words[@]}" 2>/dev/null)
  local kept=${words[-1]%"${words[-1]##*[=:]}"}
  COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}
complete -o default -F _assay assay
