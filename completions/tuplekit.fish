function __fish_tuplekit_last_stage
    set -l words (commandline -opc)
    while set -l at (contains --index -- then $words)
        set -e words[2..$at]
    end
    printf '%s\n' $words
end

# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_tuplekit_global_optspecs
    string join \n h/help V/version
end

function __fish_tuplekit_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (__fish_tuplekit_last_stage)
    set -e cmd[1]
    argparse -s (__fish_tuplekit_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_tuplekit_using_subcommand
    set -l cmd (__fish_tuplekit_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c tuplekit -n "__fish_tuplekit_needs_command" -s h -l help -d 'Print help'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -s V -l version -d 'Print version'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "watch" -d 'Take each file that arrives in a folder'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "kafka" -d 'Read Kafka topics'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "tail" -d 'Follow logs across rotations and restarts'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "spout" -d 'Run a Storm spout, in any language'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "split" -d 'Cut text into words'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "scheme" -d 'Turn lines into named fields'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "filter" -d 'Keep the tuples that meet conditions'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "map" -d 'Compute fields, or add them from a lookup table'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "count" -d 'Count words, lines or the values of any field'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "summarize" -d 'Merge counts, or describe groups with statistics'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "measure" -d 'Give the words, characters and lines of each file'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "sort" -d 'Put rows in order, or keep the first few'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "pipe" -d 'Run any program on each file, inside the acks'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "exec" -d 'Run a Storm bolt, in any language'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "produce" -d 'Write tuples to a Kafka topic'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "run" -d 'Run a graph of stages from a TOML file'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "status" -d 'Say why each file is still in a drop folder'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "ledger" -d 'List, explain and correct the files in a saved total'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "submit" -d 'Run a chain on Apache Spark'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "generate" -d 'Write the man pages, or the completions for a shell'
complete -c tuplekit -n "__fish_tuplekit_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l finished -d 'Where acked files go [default: finished, beside DIR]' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l failed -d 'Where failed files go [default: failed, beside DIR]' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l settle -d 'How long a file must have been unchanged [default: 500ms; 10s where its writers cannot be seen]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l done-marker -d 'Take a file only once one with its name and this suffix exists' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l include -d 'Take only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l retries -d 'Further attempts after a failure that could pass' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l log -d 'Append a CSV row to this file for each file that is finished or failed' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l to -d 'The format [default: a preview on a terminal, else frames]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l once -d 'Process what is there at the start, then exit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l keep -d 'Move nothing and write nothing in DIR; send each file once, and again if it changes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -s r -l recursive -d 'Take files from the folders below DIR too'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand watch" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -s b -l brokers -d 'The brokers to start from' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -s X -d 'Set a property of librdkafka; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l config -d 'Read such properties from a file, one on each line' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l group -d 'This job\'s own consumer group, which keeps its place in the topics (required)' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l start -d 'Where a partition with nothing committed begins' -r -f -a "earliest\t''
latest\t''"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l with -d 'Add these fields after `line`' -r -f -a "key\t''
topic\t''
partition\t''
offset\t''
timestamp\t'In epoch seconds'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l bad-rows -d 'What a message that is not text does [default: as the first stage that reads it says]' -r -f -a "fail\t'Fail the file, or the messages, that it came in'
skip\t'Leave the row out, and report it'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l rejects -d 'Append the messages that are left out to this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l to -d 'The format [default: a preview on a terminal, else frames]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l once -d 'Read up to the end offsets seen at the start, then exit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand kafka" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l offsets -d 'Keep the acked positions in this folder, and go on from them' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l start -d 'Where to begin the files that are there when nothing is remembered' -r -f -a "earliest\t''
latest\t''"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l with -d 'Add these fields after `line`' -r -f -a "file\t'The path of the file that it was read from'
offset\t'Where it begins in that file, in bytes after decompression'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l bad-rows -d 'What a line that is not text does [default: as the first stage that reads it says]' -r -f -a "fail\t'Fail the file, or the messages, that it came in'
skip\t'Leave the row out, and report it'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l rejects -d 'Append the lines that are left out to this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l encoding -d 'The logs\' encoding, such as gbk or windows-1252 [default: UTF-8]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l to -d 'The format [default: a preview on a terminal, else frames]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l once -d 'Read up to the present ends, then exit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand tail" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l fields -d 'The fields of the tuples that it emits, such as word,n:int' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l stream -d 'Declare a further stream and its fields; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l conf -d 'Put this in the handshake\'s configuration, as JSON if it is that; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l timeout -d 'Restart a child that has been silent for this long' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l max-pending -d 'The most messages in flight; those held for a total do not count' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l limit -d 'End after N messages, replays aside' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l to -d 'The format [default: a preview on a terminal, else frames]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l once -d 'End when nothing is pending and the spout has been idle for a second'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand spout" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l include -d 'Read only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l field -d 'Split this field, and keep the rest of the tuple' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l words -d 'What a word is [default: unicode]' -r -f -a "unicode\t'By Unicode\'s word boundaries, normalised, without punctuation'
whitespace\t'At white space only, byte for byte as typed'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l delimiters -d 'Cut at white space and at each of these characters; words stay as typed' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l language -d 'Follow this language\'s rules, such as en, de or tr; zh cuts Simplified Chinese as jieba does' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l dictionary -d 'Keep the terms in this file whole; it has one on each line, or is a dictionary for jieba' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l stop-words -d 'Drop the words in this file, which has one on each line; may be repeated' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l only-words -d 'Keep only the words in this file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l min-length -d 'Drop words of fewer than N characters' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l ngram -d 'Emit runs of N neighbouring words within a line' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l fields -d 'The fields of lines that have no header, such as id,x:float,beats:int' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l delimiter -d 'Cut at this character, with CSV quoting [default: as the header shows; with --fields, at blanks]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l regex -d 'Take one field for each named group of this regular expression' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l from -d 'The format, where the first line should not decide' -r -f -a "csv\t''
tsv\t''
jsonl\t'One JSON object on each line'
json\t'JSON objects in a list, or over several lines'
logfmt\t'Pairs such as level=info msg=a b'
access-log\t'Apache\'s and nginx\'s common, combined and virtual host formats'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l def -d 'Take these options from a TOML file, under the same names' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l skip-lines -d 'Pass over this many lines above each table [default: any title]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l totals-row -d 'What becomes of each table\'s last row [default: dropped if it is a total]' -r -f -a "keep\t'It is data, whatever it says, and so is every other row'
drop\t'It is left out, whatever it says'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l comment -d 'Pass over the lines that begin with this, such as \'#\'' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l quotes -d 'What quotes mean [default: csv]' -r -f -a "csv\t'They enclose a cell, and are doubled within it'
none\t'They are ordinary characters'
backslash\t'They enclose a cell, and a backslash escapes the next character, as in MySQL\'s exports'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l null -d 'Read cells with this text, such as -999, as empty; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l thousands -d 'This character groups digits; such numbers are passed on without it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l bad-rows -d 'What a bad row does [default: fail; skip with --rejects]' -r -f -a "fail\t'Fail the file, or the messages, that it came in'
skip\t'Leave the row out, and report it'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l rejects -d 'Append the rows that are left out to this CSV file, with their place and cause' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l grouping -d 'How tuples are dealt to the tasks: shuffle, fields:A,B, partial-key:A, global, all, direct, local-or-shuffle or none' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l to -d 'The format [default: table on a terminal, frames into another tuplekit, else csv or lines]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -s i -l ignore-case -d 'Lower-case each word'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l skip-common -d 'Drop the language\'s stop words'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l no-numbers -d 'Drop words that have no letter'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l stem -d 'Reduce words to their Snowball stems, in lower case'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l pad -d 'Give a short row empty cells at its end'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l decimal-comma -d 'Commas mark decimals, whatever the rows show; 1.234,5 is passed on as 1234.5'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l decimal-point -d 'Points mark decimals, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l money -d 'Pass $4.50, EUR 4.50, (4.50) and 4.50- on as plain numbers'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l any-currency -d 'Let amounts in several currencies go into one result'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l day-first -d '01/03/2026 is 1 March, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l month-first -d '01/03/2026 is 3 January, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand split" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l include -d 'Read only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l select -d 'Keep only these fields, in this order' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l field -d 'Read the record that this field holds, and keep the other fields' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l fields -d 'The fields of lines that have no header, such as id,x:float,beats:int' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l delimiter -d 'Cut at this character, with CSV quoting [default: as the header shows; with --fields, at blanks]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l regex -d 'Take one field for each named group of this regular expression' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l from -d 'The format, where the first line should not decide' -r -f -a "csv\t''
tsv\t''
jsonl\t'One JSON object on each line'
json\t'JSON objects in a list, or over several lines'
logfmt\t'Pairs such as level=info msg=a b'
access-log\t'Apache\'s and nginx\'s common, combined and virtual host formats'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l def -d 'Take these options from a TOML file, under the same names' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l skip-lines -d 'Pass over this many lines above each table [default: any title]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l totals-row -d 'What becomes of each table\'s last row [default: dropped if it is a total]' -r -f -a "keep\t'It is data, whatever it says, and so is every other row'
drop\t'It is left out, whatever it says'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l comment -d 'Pass over the lines that begin with this, such as \'#\'' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l quotes -d 'What quotes mean [default: csv]' -r -f -a "csv\t'They enclose a cell, and are doubled within it'
none\t'They are ordinary characters'
backslash\t'They enclose a cell, and a backslash escapes the next character, as in MySQL\'s exports'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l null -d 'Read cells with this text, such as -999, as empty; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l thousands -d 'This character groups digits; such numbers are passed on without it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l bad-rows -d 'What a bad row does [default: fail; skip with --rejects]' -r -f -a "fail\t'Fail the file, or the messages, that it came in'
skip\t'Leave the row out, and report it'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l rejects -d 'Append the rows that are left out to this CSV file, with their place and cause' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l grouping -d 'How tuples are dealt to the tasks: shuffle, fields:A,B, partial-key:A, global, all, direct, local-or-shuffle or none' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l to -d 'The format [default: table on a terminal, frames into another tuplekit, else csv or lines]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l pad -d 'Give a short row empty cells at its end'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l decimal-comma -d 'Commas mark decimals, whatever the rows show; 1.234,5 is passed on as 1234.5'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l decimal-point -d 'Points mark decimals, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l money -d 'Pass $4.50, EUR 4.50, (4.50) and 4.50- on as plain numbers'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l any-currency -d 'Let amounts in several currencies go into one result'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l day-first -d '01/03/2026 is 1 March, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l month-first -d '01/03/2026 is 3 January, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand scheme" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l include -d 'Read only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l where -d 'A condition, such as \'age >= 18\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l if -d 'A condition in SQL, such as \'price * quantity > 100\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l fields -d 'The fields of lines that have no header, such as id,x:float,beats:int' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l delimiter -d 'Cut at this character, with CSV quoting [default: as the header shows; with --fields, at blanks]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l regex -d 'Take one field for each named group of this regular expression' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l from -d 'The format, where the first line should not decide' -r -f -a "csv\t''
tsv\t''
jsonl\t'One JSON object on each line'
json\t'JSON objects in a list, or over several lines'
logfmt\t'Pairs such as level=info msg=a b'
access-log\t'Apache\'s and nginx\'s common, combined and virtual host formats'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l def -d 'Take these options from a TOML file, under the same names' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l skip-lines -d 'Pass over this many lines above each table [default: any title]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l totals-row -d 'What becomes of each table\'s last row [default: dropped if it is a total]' -r -f -a "keep\t'It is data, whatever it says, and so is every other row'
drop\t'It is left out, whatever it says'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l comment -d 'Pass over the lines that begin with this, such as \'#\'' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l quotes -d 'What quotes mean [default: csv]' -r -f -a "csv\t'They enclose a cell, and are doubled within it'
none\t'They are ordinary characters'
backslash\t'They enclose a cell, and a backslash escapes the next character, as in MySQL\'s exports'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l null -d 'Read cells with this text, such as -999, as empty; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l thousands -d 'This character groups digits; such numbers are passed on without it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l bad-rows -d 'What a bad row does [default: fail; skip with --rejects]' -r -f -a "fail\t'Fail the file, or the messages, that it came in'
skip\t'Leave the row out, and report it'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l rejects -d 'Append the rows that are left out to this CSV file, with their place and cause' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l grouping -d 'How tuples are dealt to the tasks: shuffle, fields:A,B, partial-key:A, global, all, direct, local-or-shuffle or none' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l to -d 'The format [default: table on a terminal, frames into another tuplekit, else csv or lines]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l any -d 'Keep a tuple that meets any one condition'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l pad -d 'Give a short row empty cells at its end'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l decimal-comma -d 'Commas mark decimals, whatever the rows show; 1.234,5 is passed on as 1234.5'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l decimal-point -d 'Points mark decimals, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l money -d 'Pass $4.50, EUR 4.50, (4.50) and 4.50- on as plain numbers'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l any-currency -d 'Let amounts in several currencies go into one result'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l day-first -d '01/03/2026 is 1 March, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l month-first -d '01/03/2026 is 3 January, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand filter" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l include -d 'Read only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l lookup -d 'Add the other columns of the matching row of this table' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l on -d 'The fields that must match, each with its name in that table if it has another' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l take -d 'The columns to add, each with any new name [default: all but the key]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l set -d 'Add or replace a field; may be repeated, and sees the ones before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l select -d 'Keep only these fields, in this order' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l fields -d 'The fields of lines that have no header, such as id,x:float,beats:int' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l delimiter -d 'Cut at this character, with CSV quoting [default: as the header shows; with --fields, at blanks]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l regex -d 'Take one field for each named group of this regular expression' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l from -d 'The format, where the first line should not decide' -r -f -a "csv\t''
tsv\t''
jsonl\t'One JSON object on each line'
json\t'JSON objects in a list, or over several lines'
logfmt\t'Pairs such as level=info msg=a b'
access-log\t'Apache\'s and nginx\'s common, combined and virtual host formats'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l def -d 'Take these options from a TOML file, under the same names' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l skip-lines -d 'Pass over this many lines above each table [default: any title]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l totals-row -d 'What becomes of each table\'s last row [default: dropped if it is a total]' -r -f -a "keep\t'It is data, whatever it says, and so is every other row'
drop\t'It is left out, whatever it says'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l comment -d 'Pass over the lines that begin with this, such as \'#\'' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l quotes -d 'What quotes mean [default: csv]' -r -f -a "csv\t'They enclose a cell, and are doubled within it'
none\t'They are ordinary characters'
backslash\t'They enclose a cell, and a backslash escapes the next character, as in MySQL\'s exports'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l null -d 'Read cells with this text, such as -999, as empty; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l thousands -d 'This character groups digits; such numbers are passed on without it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l bad-rows -d 'What a bad row does [default: fail; skip with --rejects]' -r -f -a "fail\t'Fail the file, or the messages, that it came in'
skip\t'Leave the row out, and report it'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l rejects -d 'Append the rows that are left out to this CSV file, with their place and cause' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l grouping -d 'How tuples are dealt to the tasks: shuffle, fields:A,B, partial-key:A, global, all, direct, local-or-shuffle or none' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l to -d 'The format [default: table on a terminal, frames into another tuplekit, else csv or lines]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l pad -d 'Give a short row empty cells at its end'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l decimal-comma -d 'Commas mark decimals, whatever the rows show; 1.234,5 is passed on as 1234.5'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l decimal-point -d 'Points mark decimals, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l money -d 'Pass $4.50, EUR 4.50, (4.50) and 4.50- on as plain numbers'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l any-currency -d 'Let amounts in several currencies go into one result'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l day-first -d '01/03/2026 is 1 March, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l month-first -d '01/03/2026 is 3 January, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand map" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l include -d 'Read only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l by -d 'The fields of the key' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l with -d 'Add these columns after `count`' -r -f -a "share\t'The count over all that were counted in its result'
files\t'The number of files that have the key'
tfidf\t'For each file, as scikit-learn\'s TfidfVectorizer gives by default'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l top -d 'Show only the N highest counts of each file, or of the total; of statistics, the groups with the highest first figure' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l min-count -d 'Show only counts of at least N' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l sort -d 'The order of the rows [default: count for counts, else key]' -r -f -a "count\t'Highest first, then by key'
key\t'By the bytes of the key'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l every -d 'Print running totals this often: the keys that changed, or with --top the leaders' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l window -d 'Give a result for each window of time: 1m, 1d, 1w, 1mo; or 1m/10s for one that slides by 10s' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l tz -d 'The zone of the windows, of their times with no offset, and of abbreviations such as CET: for example Europe/Berlin [default: UTC]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l time -d 'The field with each row\'s time, as epoch seconds, RFC 3339 or a date [default: when it is read]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l time-format -d 'The format of --time: a strftime format, excel, epoch-ms, epoch-us or epoch-ns' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l lag -d 'How long after its end, in the rows\' own time, a window is first written; or `end`, for when the input ends [default: 0s]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l forget -d 'How long, by the clock, a closed window is kept for late rows; 0s makes windows final. A --state of files, or `watch --keep`, keeps them all and takes only 0s [default: 7d, or 100 windows if that is longer]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l state -d 'Keep the totals in this folder, with a ledger of the files in them: add to them at every run, exactly once; over PATHs or `watch --keep`, read only what has changed' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l same-name -d 'What a dropped file is that has a counted file\'s name and other bytes [default: it fails]' -r -f -a "replace\t'It is a correction: count it in place of the other'
add\t'It is new data: count both'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l same-bytes -d 'What a dropped file is that has a counted file\'s bytes [default: under the same name it is skipped, and under another it fails]' -r -f -a "skip\t'It is a copy: finish it, and do not count it'
add\t'It is new data: count both'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l words -d 'What a word is [default: unicode]' -r -f -a "unicode\t'By Unicode\'s word boundaries, normalised, without punctuation'
whitespace\t'At white space only, byte for byte as typed'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l delimiters -d 'Cut at white space and at each of these characters; words stay as typed' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l language -d 'Follow this language\'s rules, such as en, de or tr; zh cuts Simplified Chinese as jieba does' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l dictionary -d 'Keep the terms in this file whole; it has one on each line, or is a dictionary for jieba' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l stop-words -d 'Drop the words in this file, which has one on each line; may be repeated' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l only-words -d 'Keep only the words in this file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l min-length -d 'Drop words of fewer than N characters' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l ngram -d 'Emit runs of N neighbouring words within a line' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l fields -d 'The fields of lines that have no header, such as id,x:float,beats:int' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l delimiter -d 'Cut at this character, with CSV quoting [default: as the header shows; with --fields, at blanks]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l regex -d 'Take one field for each named group of this regular expression' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l from -d 'The format, where the first line should not decide' -r -f -a "csv\t''
tsv\t''
jsonl\t'One JSON object on each line'
json\t'JSON objects in a list, or over several lines'
logfmt\t'Pairs such as level=info msg=a b'
access-log\t'Apache\'s and nginx\'s common, combined and virtual host formats'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l def -d 'Take these options from a TOML file, under the same names' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l skip-lines -d 'Pass over this many lines above each table [default: any title]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l totals-row -d 'What becomes of each table\'s last row [default: dropped if it is a total]' -r -f -a "keep\t'It is data, whatever it says, and so is every other row'
drop\t'It is left out, whatever it says'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l comment -d 'Pass over the lines that begin with this, such as \'#\'' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l quotes -d 'What quotes mean [default: csv]' -r -f -a "csv\t'They enclose a cell, and are doubled within it'
none\t'They are ordinary characters'
backslash\t'They enclose a cell, and a backslash escapes the next character, as in MySQL\'s exports'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l null -d 'Read cells with this text, such as -999, as empty; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l thousands -d 'This character groups digits; such numbers are passed on without it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l bad-rows -d 'What a bad row does [default: fail; skip with --rejects]' -r -f -a "fail\t'Fail the file, or the messages, that it came in'
skip\t'Leave the row out, and report it'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l rejects -d 'Append the rows that are left out to this CSV file, with their place and cause' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l grouping -d 'How tuples are dealt to the tasks: shuffle, fields:A,B, partial-key:A, global, all, direct, local-or-shuffle or none' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l to -d 'The format [default: table on a terminal, frames into another tuplekit, else csv or lines]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l total -d 'Give one result for the whole input, instead of one for each file'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -s i -l ignore-case -d 'Lower-case each word'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l skip-common -d 'Drop the language\'s stop words'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l no-numbers -d 'Drop words that have no letter'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l stem -d 'Reduce words to their Snowball stems, in lower case'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l pad -d 'Give a short row empty cells at its end'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l decimal-comma -d 'Commas mark decimals, whatever the rows show; 1.234,5 is passed on as 1234.5'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l decimal-point -d 'Points mark decimals, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l money -d 'Pass $4.50, EUR 4.50, (4.50) and 4.50- on as plain numbers'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l any-currency -d 'Let amounts in several currencies go into one result'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l day-first -d '01/03/2026 is 1 March, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l month-first -d '01/03/2026 is 3 January, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand count" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l include -d 'Read only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l by -d 'The fields of the key [default: all but count; with statistics, none]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l sum -d 'The exact sum' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l mean -d 'The mean' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l min -d 'The least number, or the first time' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l max -d 'The greatest number, or the last time' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l stddev -d 'The standard deviation of the sample' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l median -d 'The median' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l distinct -d 'How many different values there are' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l percentile -d 'A percentile, interpolated linearly' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l top -d 'Show only the N highest counts of each file, or of the total; of statistics, the groups with the highest first figure' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l min-count -d 'Show only counts of at least N' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l sort -d 'The order of the rows [default: count for counts, else key]' -r -f -a "count\t'Highest first, then by key'
key\t'By the bytes of the key'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l every -d 'Print running totals this often: the keys that changed, or with --top the leaders' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l window -d 'Give a result for each window of time: 1m, 1d, 1w, 1mo; or 1m/10s for one that slides by 10s' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l tz -d 'The zone of the windows, of their times with no offset, and of abbreviations such as CET: for example Europe/Berlin [default: UTC]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l time -d 'The field with each row\'s time, as epoch seconds, RFC 3339 or a date [default: when it is read]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l time-format -d 'The format of --time: a strftime format, excel, epoch-ms, epoch-us or epoch-ns' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l lag -d 'How long after its end, in the rows\' own time, a window is first written; or `end`, for when the input ends [default: 0s]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l forget -d 'How long, by the clock, a closed window is kept for late rows; 0s makes windows final. A --state of files, or `watch --keep`, keeps them all and takes only 0s [default: 7d, or 100 windows if that is longer]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l state -d 'Keep the totals in this folder, with a ledger of the files in them: add to them at every run, exactly once; over PATHs or `watch --keep`, read only what has changed' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l same-name -d 'What a dropped file is that has a counted file\'s name and other bytes [default: it fails]' -r -f -a "replace\t'It is a correction: count it in place of the other'
add\t'It is new data: count both'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l same-bytes -d 'What a dropped file is that has a counted file\'s bytes [default: under the same name it is skipped, and under another it fails]' -r -f -a "skip\t'It is a copy: finish it, and do not count it'
add\t'It is new data: count both'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l fields -d 'The fields of lines that have no header, such as id,x:float,beats:int' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l delimiter -d 'Cut at this character, with CSV quoting [default: as the header shows; with --fields, at blanks]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l regex -d 'Take one field for each named group of this regular expression' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l from -d 'The format, where the first line should not decide' -r -f -a "csv\t''
tsv\t''
jsonl\t'One JSON object on each line'
json\t'JSON objects in a list, or over several lines'
logfmt\t'Pairs such as level=info msg=a b'
access-log\t'Apache\'s and nginx\'s common, combined and virtual host formats'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l def -d 'Take these options from a TOML file, under the same names' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l skip-lines -d 'Pass over this many lines above each table [default: any title]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l totals-row -d 'What becomes of each table\'s last row [default: dropped if it is a total]' -r -f -a "keep\t'It is data, whatever it says, and so is every other row'
drop\t'It is left out, whatever it says'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l comment -d 'Pass over the lines that begin with this, such as \'#\'' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l quotes -d 'What quotes mean [default: csv]' -r -f -a "csv\t'They enclose a cell, and are doubled within it'
none\t'They are ordinary characters'
backslash\t'They enclose a cell, and a backslash escapes the next character, as in MySQL\'s exports'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l null -d 'Read cells with this text, such as -999, as empty; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l thousands -d 'This character groups digits; such numbers are passed on without it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l bad-rows -d 'What a bad row does [default: fail; skip with --rejects]' -r -f -a "fail\t'Fail the file, or the messages, that it came in'
skip\t'Leave the row out, and report it'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l rejects -d 'Append the rows that are left out to this CSV file, with their place and cause' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l grouping -d 'How tuples are dealt to the tasks: shuffle, fields:A,B, partial-key:A, global, all, direct, local-or-shuffle or none' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l to -d 'The format [default: table on a terminal, frames into another tuplekit, else csv or lines]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l count -d 'The number of rows'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l total -d 'Give one result for the whole input, instead of one for each file'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l pad -d 'Give a short row empty cells at its end'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l decimal-comma -d 'Commas mark decimals, whatever the rows show; 1.234,5 is passed on as 1234.5'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l decimal-point -d 'Points mark decimals, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l money -d 'Pass $4.50, EUR 4.50, (4.50) and 4.50- on as plain numbers'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l any-currency -d 'Let amounts in several currencies go into one result'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l day-first -d '01/03/2026 is 1 March, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l month-first -d '01/03/2026 is 3 January, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand summarize" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l include -d 'Read only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l state -d 'Keep the totals in this folder, with a ledger of the files in them: add to them at every run, exactly once; over PATHs or `watch --keep`, read only what has changed' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l same-name -d 'What a dropped file is that has a counted file\'s name and other bytes [default: it fails]' -r -f -a "replace\t'It is a correction: count it in place of the other'
add\t'It is new data: count both'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l same-bytes -d 'What a dropped file is that has a counted file\'s bytes [default: under the same name it is skipped, and under another it fails]' -r -f -a "skip\t'It is a copy: finish it, and do not count it'
add\t'It is new data: count both'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l words -d 'What a word is [default: unicode]' -r -f -a "unicode\t'By Unicode\'s word boundaries, normalised, without punctuation'
whitespace\t'At white space only, byte for byte as typed'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l delimiters -d 'Cut at white space and at each of these characters; words stay as typed' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l language -d 'Follow this language\'s rules, such as en, de or tr; zh cuts Simplified Chinese as jieba does' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l dictionary -d 'Keep the terms in this file whole; it has one on each line, or is a dictionary for jieba' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l stop-words -d 'Drop the words in this file, which has one on each line; may be repeated' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l only-words -d 'Keep only the words in this file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l min-length -d 'Drop words of fewer than N characters' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l ngram -d 'Emit runs of N neighbouring words within a line' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l grouping -d 'How tuples are dealt to the tasks: shuffle, fields:A,B, partial-key:A, global, all, direct, local-or-shuffle or none' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l to -d 'The format [default: table on a terminal, frames into another tuplekit, else csv or lines]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l total -d 'Give one row for the whole input, instead of one for each file'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -s i -l ignore-case -d 'Lower-case each word'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l skip-common -d 'Drop the language\'s stop words'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l no-numbers -d 'Drop words that have no letter'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l stem -d 'Reduce words to their Snowball stems, in lower case'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand measure" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l include -d 'Read only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l by -d 'The fields to order by' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l top -d 'Show only the first N rows of each file, or of the total' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l fields -d 'The fields of lines that have no header, such as id,x:float,beats:int' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l delimiter -d 'Cut at this character, with CSV quoting [default: as the header shows; with --fields, at blanks]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l regex -d 'Take one field for each named group of this regular expression' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l from -d 'The format, where the first line should not decide' -r -f -a "csv\t''
tsv\t''
jsonl\t'One JSON object on each line'
json\t'JSON objects in a list, or over several lines'
logfmt\t'Pairs such as level=info msg=a b'
access-log\t'Apache\'s and nginx\'s common, combined and virtual host formats'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l def -d 'Take these options from a TOML file, under the same names' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l skip-lines -d 'Pass over this many lines above each table [default: any title]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l totals-row -d 'What becomes of each table\'s last row [default: dropped if it is a total]' -r -f -a "keep\t'It is data, whatever it says, and so is every other row'
drop\t'It is left out, whatever it says'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l comment -d 'Pass over the lines that begin with this, such as \'#\'' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l quotes -d 'What quotes mean [default: csv]' -r -f -a "csv\t'They enclose a cell, and are doubled within it'
none\t'They are ordinary characters'
backslash\t'They enclose a cell, and a backslash escapes the next character, as in MySQL\'s exports'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l null -d 'Read cells with this text, such as -999, as empty; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l thousands -d 'This character groups digits; such numbers are passed on without it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l bad-rows -d 'What a bad row does [default: fail; skip with --rejects]' -r -f -a "fail\t'Fail the file, or the messages, that it came in'
skip\t'Leave the row out, and report it'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l rejects -d 'Append the rows that are left out to this CSV file, with their place and cause' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l grouping -d 'How tuples are dealt to the tasks: shuffle, fields:A,B, partial-key:A, global, all, direct, local-or-shuffle or none' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l to -d 'The format [default: table on a terminal, frames into another tuplekit, else csv or lines]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -s r -l reverse -d 'Highest first, among the numbers and among the texts'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l total -d 'Give one order for the whole input, instead of one for each file'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l pad -d 'Give a short row empty cells at its end'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l decimal-comma -d 'Commas mark decimals, whatever the rows show; 1.234,5 is passed on as 1234.5'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l decimal-point -d 'Points mark decimals, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l money -d 'Pass $4.50, EUR 4.50, (4.50) and 4.50- on as plain numbers'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l any-currency -d 'Let amounts in several currencies go into one result'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l day-first -d '01/03/2026 is 1 March, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l month-first -d '01/03/2026 is 3 January, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand sort" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l include -d 'Read only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l as -d 'How the command gets rows [default: csv; lines for text, lines and words]' -r -f -a "csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l ok-exit -d 'Take these exit codes for success too, as grep needs' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l on-error -d 'What a failure of the command does' -r -f -a "fail\t'Fail the file, and go on with the others'
stop\t'Stop with exit code 3 and fail nothing, as when a database is down'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l time-limit -d 'Kill a command that runs for longer, which is a failure' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l grouping -d 'How tuples are dealt to the tasks: shuffle, fields:A,B, partial-key:A, global, all, direct, local-or-shuffle or none' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l to -d 'The format [default: table on a terminal, frames into another tuplekit, else csv or lines]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand pipe" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l include -d 'Read only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l fields -d 'The fields of the tuples that it emits, such as word,n:int' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l stream -d 'Declare a further stream and its fields; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l conf -d 'Put this in the handshake\'s configuration, as JSON if it is that; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l timeout -d 'Restart a child that has been silent for this long' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l tick -d 'Send each child a tick tuple this often' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l bad-rows -d 'What a tuple that the child fails does [default: fail; skip with --rejects]' -r -f -a "fail\t'Fail the file, or the messages, that it came in'
skip\t'Leave the row out, and report it'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l rejects -d 'Append the rows that are left out to this CSV file, with their place and cause' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l grouping -d 'How tuples are dealt to the tasks: shuffle, fields:A,B, partial-key:A, global, all, direct, local-or-shuffle or none' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l to -d 'The format [default: table on a terminal, frames into another tuplekit, else csv or lines]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'
frames\t'For another tuplekit, with ack ids'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand exec" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l include -d 'Read only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -s b -l brokers -d 'The brokers to start from' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -s X -d 'Set a property of librdkafka; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l config -d 'Read such properties from a file, one on each line' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l key -d 'The field that is each message\'s key, and so chooses its partition' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l as -d 'How a tuple is written [default: a line as it is, and a row as jsonl]' -r -f -a "csv\t'Comma-separated values, with no header'
tsv\t'Tab-separated values, with no header'
jsonl\t'A JSON object'
lines\t'The values alone: no file or quoting'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l fields -d 'The fields of lines that have no header, such as id,x:float,beats:int' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l delimiter -d 'Cut at this character, with CSV quoting [default: as the header shows; with --fields, at blanks]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l regex -d 'Take one field for each named group of this regular expression' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l from -d 'The format, where the first line should not decide' -r -f -a "csv\t''
tsv\t''
jsonl\t'One JSON object on each line'
json\t'JSON objects in a list, or over several lines'
logfmt\t'Pairs such as level=info msg=a b'
access-log\t'Apache\'s and nginx\'s common, combined and virtual host formats'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l def -d 'Take these options from a TOML file, under the same names' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l skip-lines -d 'Pass over this many lines above each table [default: any title]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l totals-row -d 'What becomes of each table\'s last row [default: dropped if it is a total]' -r -f -a "keep\t'It is data, whatever it says, and so is every other row'
drop\t'It is left out, whatever it says'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l comment -d 'Pass over the lines that begin with this, such as \'#\'' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l quotes -d 'What quotes mean [default: csv]' -r -f -a "csv\t'They enclose a cell, and are doubled within it'
none\t'They are ordinary characters'
backslash\t'They enclose a cell, and a backslash escapes the next character, as in MySQL\'s exports'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l null -d 'Read cells with this text, such as -999, as empty; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l thousands -d 'This character groups digits; such numbers are passed on without it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l bad-rows -d 'What a bad row does [default: fail; skip with --rejects]' -r -f -a "fail\t'Fail the file, or the messages, that it came in'
skip\t'Leave the row out, and report it'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l rejects -d 'Append the rows that are left out to this CSV file, with their place and cause' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -s j -l parallelism -d 'The stage\'s threads [default: the cores; 1 for a child program]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l tasks -d 'The stage\'s instances [default: one for each thread]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l pad -d 'Give a short row empty cells at its end'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l decimal-comma -d 'Commas mark decimals, whatever the rows show; 1.234,5 is passed on as 1234.5'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l decimal-point -d 'Points mark decimals, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l money -d 'Pass $4.50, EUR 4.50, (4.50) and 4.50- on as plain numbers'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l any-currency -d 'Let amounts in several currencies go into one result'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l day-first -d '01/03/2026 is 1 March, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l month-first -d '01/03/2026 is 3 January, whatever the rows show'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand produce" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand run" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand run" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand run" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand run" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand run" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand run" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand run" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand run" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l finished -d 'Where acked files go [default: finished, beside DIR]' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l failed -d 'Where failed files go [default: failed, beside DIR]' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l settle -d 'How long a file must have been unchanged [default: 500ms; 10s where its writers cannot be seen]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l done-marker -d 'Take a file only once one with its name and this suffix exists' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l include -d 'Take only the files that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l exclude -d 'Pass over the files, folders and members of archives that match; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l max-wait -d 'How long a file may be waiting or in progress before it is overdue' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l to -d 'The format [default: table on a terminal, else csv]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l encoding -d 'The input\'s encoding, such as gbk or windows-1252 [default: UTF-8, or UTF-16 with a byte order mark]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l markup -d 'What to read of HTML, RTF, mail and other markup [default: strip for stages that take words, else keep]' -r -f -a "strip\t'Read the prose: no tags, scripts, styles, link targets or time codes'
keep\t'Read the source as it is'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l scans -d 'What a PDF\'s scanned pages, and large pictures in an archive, do to their file [default: fail]' -r -f -a "fail\t'Fail it, since its words cannot all be counted'
skip\t'Read the rest, with a note'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l sheet -d 'Read only this sheet of a workbook; with \'*\', let a total add up all' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l convert -d 'Read matching files through a command, as in \'*.doc=antiword {}\'; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l convert-time-limit -d 'Fail a file whose converter runs for longer [default: 10m]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l profiles -d 'Take each file\'s reading options from the first entry of this TOML file that matches its name' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l record-start -d 'A line that does not match this regular expression belongs to the record before it' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l out -d 'Write reports in this folder: one for each file or window, or one for the whole run' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l title -d 'The heading of the page that --to html writes' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l acks -d 'How many readers of the frames must ack each unit; with 0, written is done [default: 1]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l explain -d 'Print the plan, and run nothing' -r -f -a "table\t'One row for each stage'
dot\t'For Graphviz'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l stats-file -d 'Keep each task\'s figures in this CSV file' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l metrics -d 'Keep figures for Prometheus in this file, for node_exporter\'s textfile collector' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l memory -d 'What tables and sorts may hold before they go to disk [default: half of what there is]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l max-record -d 'The longest word, record, frame or message [default: 16M]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l log -d 'Accepted as for `watch`, with no effect here' -r -F
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l retries -d 'Further attempts after a failure that could pass' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -s r -l recursive -d 'Take files from the folders below DIR too'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l retry -d 'First move the failed files back into DIR: those that --include and --exclude select'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l check -d 'Print one line for a monitor, and exit 1 if a file has failed, is overdue, or lies unseen in a subfolder'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l lossy -d 'Replace invalid bytes with U+FFFD instead of failing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l no-header -d 'Leave out the header'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l no-formula-guard -d 'Do not put \' before a cell that a spreadsheet would run as a formula'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l bom -d 'Begin with the byte order mark that Excel needs to read UTF-8'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l stats -d 'Print each task\'s figures on standard error at the end, and on SIGUSR1'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -s q -l quiet -d 'Show no progress, summary or notes'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -s v -l verbose -d 'Log a line for each unit'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l once -d 'Accepted as for `watch`, with no effect here'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -l keep -d 'The watcher has --keep, and moves nothing'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand ledger" -l remove -d 'Take out the file with this name, or whose checksum starts so, and print what changed' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand ledger" -l to -d 'The format [default: table on a terminal, else csv]' -r -f -a "table\t'Aligned columns, with a bar beside each count'
csv\t'Comma-separated, with a header'
tsv\t'Tab-separated, with a header'
jsonl\t'One JSON object on each line'
lines\t'The values alone: no file, header or quoting'
html\t'One page for a browser or a mail, with bars or a chart'
xlsx\t'A workbook for Excel, with numbers, dates and text as such'
parquet\t'A Parquet file, with typed figures'"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand ledger" -l totals -d 'Print the saved totals'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand ledger" -l figures -d 'Print each counted file\'s own figures'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand ledger" -l new-job -d 'Let the next run record its stages afresh, and go on from these totals'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand ledger" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand submit" -l master -d 'Spark\'s master [default: as Spark is configured]' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand submit" -l conf -d 'Pass a setting on to Spark; may be repeated' -r -f
complete -c tuplekit -n "__fish_tuplekit_using_subcommand submit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand generate" -l out -d 'Write the files in this folder [default: standard output, and of the man pages only the first]' -r -f -a "(__fish_complete_directories)"
complete -c tuplekit -n "__fish_tuplekit_using_subcommand generate" -s h -l help -d 'Print help'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "watch" -d 'Take each file that arrives in a folder'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "kafka" -d 'Read Kafka topics'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "tail" -d 'Follow logs across rotations and restarts'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "spout" -d 'Run a Storm spout, in any language'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "split" -d 'Cut text into words'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "scheme" -d 'Turn lines into named fields'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "filter" -d 'Keep the tuples that meet conditions'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "map" -d 'Compute fields, or add them from a lookup table'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "count" -d 'Count words, lines or the values of any field'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "summarize" -d 'Merge counts, or describe groups with statistics'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "measure" -d 'Give the words, characters and lines of each file'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "sort" -d 'Put rows in order, or keep the first few'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "pipe" -d 'Run any program on each file, inside the acks'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "exec" -d 'Run a Storm bolt, in any language'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "produce" -d 'Write tuples to a Kafka topic'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "run" -d 'Run a graph of stages from a TOML file'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "status" -d 'Say why each file is still in a drop folder'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "ledger" -d 'List, explain and correct the files in a saved total'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "submit" -d 'Run a chain on Apache Spark'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "generate" -d 'Write the man pages, or the completions for a shell'
complete -c tuplekit -n "__fish_tuplekit_using_subcommand help; and not __fish_seen_subcommand_from watch kafka tail spout split scheme filter map count summarize measure sort pipe exec produce run status ledger submit generate help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
