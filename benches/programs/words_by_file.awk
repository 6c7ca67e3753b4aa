# Prints file,word,count as CSV, one file at a time, with no order within a file.
function report(    word, cell) {
    for (word in count) {
        cell = word
        gsub(/"/, "\"\"", cell)
        print file ",\"" cell "\"," count[word]
    }
    delete count
}
BEGIN { print "file,word,count" }
FNR == 1 { report(); file = FILENAME }
{ for (i = 1; i <= NF; i++) count[$i]++ }
END { report() }
