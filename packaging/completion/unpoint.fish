# Completion for fish. The program knows its own options; when it offers nothing, a file is wanted.
function __unpoint_candidates
    set -l words (commandline --tokenize --cut-at-cursor --current-process)
    set -l current (commandline --current-token --cut-at-cursor)
    $words[1] complete $words[2..] "$current" 2>/dev/null | string match --regex '.+'
end
complete --command unpoint --condition '__unpoint_candidates >/dev/null' --no-files --arguments '(__unpoint_candidates)'
