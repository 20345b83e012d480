"""Okapi BM25 over a handful of abstracts."""
import math
from collections import Counter

import numpy as np
from numba import njit

TEXTS = [
    "seismic waves travel through the mantle and the core",
    "the mantle convects slowly and drives the plates",
    "neurons fire in waves during slow sleep",
    "drift and selection change allele frequencies",
    "surface waves and body waves arrive at different times",
    "selection of a time step for seismic wave solvers",
]


class BM25:
    def __init__(self, texts, k1=1.2, b=0.75):
        self.k1, self.b = k1, b
        self.freqs = [Counter(text.split()) for text in texts]
        self.lengths = np.array([sum(f.values()) for f in self.freqs])
        self.avgdl = self.lengths.mean()
        df = Counter(term for f in self.freqs for term in f)
        self.idf = {t: math.log(1 + (len(texts) - n + 0.5) / (n + 0.5)) for t, n in df.items()}

    @njit
    def scores(self, query):
        total = np.zeros(len(self.freqs))
        norm = self.k1 * (1 - self.b + self.b * self.lengths / self.avgdl)
        for term in query.lower().split():
            tf = np.array([doc.get(term, 0) for doc in self.freqs])
            total += self.idf.get(term, 0) * tf * (self.k1 + 1) / (tf + norm)
        return total


index = BM25(TEXTS)
for query in ("Seismic waves", "the mantle plume", "natural selection"):
    print(query, [round(float(s), 5) for s in index.scores(query)])
