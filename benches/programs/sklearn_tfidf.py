"""Usage: sklearn_tfidf.py FOLDER. Writes each file's words and their tf-idf, as CSV."""

import csv
import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer  # type: ignore[import-untyped]

paths = sorted(Path(sys.argv[1]).iterdir())
vectorizer = TfidfVectorizer(analyzer=str.split)
matrix = vectorizer.fit_transform(path.read_text() for path in paths)
words = vectorizer.get_feature_names_out()
table = csv.writer(sys.stdout)
table.writerow(["file", "word", "tfidf"])
for path, start, end in zip(paths, matrix.indptr, matrix.indptr[1:], strict=False):
    weights = zip(words[matrix.indices[start:end]], matrix.data[start:end].tolist(), strict=True)
    table.writerows((path, word, weight) for word, weight in weights)
