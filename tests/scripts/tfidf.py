"""Usage: tfidf.py FOLDER. Prints `file,word,tfidf` by scikit-learn, for words between blanks."""

import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer

paths = sorted(Path(sys.argv[1]).iterdir())
vectorizer = TfidfVectorizer(analyzer=str.split)
matrix = vectorizer.fit_transform(path.read_text() for path in paths).tocoo()
words = vectorizer.get_feature_names_out()
for row, column, weight in zip(matrix.row, matrix.col, matrix.data.tolist(), strict=True):
    print(f"{paths[row]},{words[column]},{weight!r}")
