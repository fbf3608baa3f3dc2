# Completion for aldus, from `aldus completion fish`.
# The answer's first line is its kind. Each other is a word, a tab and what it stands for, and is never evaluated.

function __aldus_offers
    command -q aldus; or return
    set -l before (commandline -opc)
    set -l word (commandline -ct | string collect)
    set -l answer (command aldus --complete fish $before[2..] "$word" </dev/null 2>/dev/null)
    switch "$answer[1]"
        case files folders
            set -l flag (string match -r -- '^--[a-z-]+=' "$word")
            set -l path (string replace -r -- '^--[a-z-]+=' '' "$word")
            # fish's own file completion, as for a command that it does not know.
            set -l found (complete -C "__aldus_no_such_command $path")
            test $answer[1] = folders; and set found (string match -r -- '^[^\t]*/(?:\t.*)?$' $found)
            string join \n -- "$flag"$found
        case words stems
            string join \n -- $answer[2..]
    end
end

complete --command aldus --erase
complete --command aldus --no-files --keep-order --arguments '(__aldus_offers)'
