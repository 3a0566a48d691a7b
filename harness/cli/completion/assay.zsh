#compdef assay
_assay() {
  local -a found
  found=(${(f)"$(${~words[1]} __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found || { compset -P '--*='; _files }
}
# It is either loaded from $fpath, or sourced.
if [[ $funcstack[1] == _assay ]]; then
  _assay
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _assay assay
fi
