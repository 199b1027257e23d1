#compdef unpoint
# Completion for zsh. The program knows its own options; when it offers nothing, a file is wanted.
local -a candidates=(${(f)"$(${(Q)~words[1]} complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (($#candidates)); then
  compadd -a candidates
else
  compset -P '*='
  _files
fi
