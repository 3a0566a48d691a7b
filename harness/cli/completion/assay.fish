function __assay_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    $words[1] __complete $words[2..] "$typed" 2>/dev/null | string match --regex '.+'
    # A command that fish does not know gets its own completion of files.
    or complete --do-complete "__assay_file $typed"
end
complete --command assay --no-files --arguments '(__assay_complete)'
