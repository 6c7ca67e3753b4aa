#!/usr/bin/env bash
# Makes, in the current folder, the files that the compared scripts read.
set -euo pipefail
mkdir -p books/old bad tables empty

printf 'The cat and the hat.\nThe end, the END\n' >books/a.txt
printf 'A dog and a cat\r\n\r\nno line end' >books/b.txt
printf 'below the rest\n' >books/old/c.txt
: >books/empty.txt
printf 'hidden\n' >books/.hidden
printf 'the\nand\n' >stop.txt
seq -f 'word%g' 20000 | cat - <(seq -f 'word%g' 1 7 20000) >many.txt
cat >odd.txt <<'TEXT'
Don't, don’t 3.14 1,000 e-mail a_b x@y.org http://a.b/c?d=1 U.S.A.
=1+1 -x +cmd @sum -12.5 "quoted" 'tis 007
Straße ΛΌΓΟΣ İstanbul naïve Привет мир 👩‍🔬
TEXT
printf '我们在北京。東京タワーへ行きます。ภาษาไทยง่าย\n' >asian.txt
gzip -nc books/a.txt >a.txt.gz
printf 'caf\xe9 au lait\n' >latin1.txt
printf '\xff\xfeh\0i\0 \0\xe9\0\n\0' >utf16.txt
printf '\xef\xbb\xbfmarked text\n' >bom.txt
printf 'fine words\n' >bad/a.txt
printf 'caf\xe9\n' >bad/b.txt
printf 'more words\n' >bad/c.txt

cat >people.csv <<'CSV'
name,city,age,pay
Ann,Oslo,31,100.50
Bo,"Rome, Italy",45,20
Cy,Oslo,28,
"D ""Dee"" E",Paris,007,1e3
Flo,oslo,52,-3.25
CSV
printf 'City,name,pay,age\r\nOslo,Gus,7,19\r\nBern,"two\nlines",0.1,64\r\n' >tables/more.csv
printf 'city,age\nOslo,1\nRome,2,surplus\nBern,3\n' >tables/ragged.csv
printf 'name\tcity\nAnn\tOslo\nBo\tRome\n' >people.tsv
printf 'Stadt;Betrag\nKöln;1.234,5\nBonn;2,25\nKöln;10\n' >german.csv
printf 'Sales report\n\nshop,sum\nA,"1,200.50"\nB,3\nA,"10,000"\n' >titled.csv
printf 'word,count\ncat,3\ndog,2\ncat,4\n' >counts.csv
printf 'k,v\na,0.1\na,0.2\nb,12345678901234567890\nb,-1\nc,1e-7\nc,2.50\nd,\n' >numbers.csv
printf 't,page,ms\n5,home,10\n70,home,20\n40,cart,35\n50,home,5\n' >hits.csv
printf 't,page,ms\n80,home,1\n130,cart,2\n' >later-hits.csv
cat >times.csv <<'CSV'
at,local,n
2024-03-01T23:30:00Z,01/03/2024 23:30,1
2024-03-02T01:15:00.5+02:00,02/03/2024 01:15,2
2024-03-02T08:00:00Z,02/03/2024 08:00,4
CSV
cat >events.jsonl <<'JSON'
{"user":{"id":1,"plan":"free"},"n":2,"tags":["a","b"],"ok":true}
{"user":{"id":2,"plan":"pro"},"n":1.50,"tags":[],"ok":null}
{"n":3,"user":{"plan":"free","id":"x\u00e9\n"},"tags":["c"],"ok":false}
JSON
printf 'INFO started up\nERROR disk full\nWARN slow disk\nERROR disk gone\n' >app.log
printf '1 2.5 a\n2 x b\n3 4 c\n' >bare.txt

cat >fan.toml <<'TOML'
[stages.words]
run = "split books"

[stages.each]
from = "words"
run = "count --out each"

[stages.all]
from = "words"
run = "count --total --top 3"
TOML
