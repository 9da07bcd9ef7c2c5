"""CBOW with a window of 1 and negative sampling: a vectorised kernel, and gensim as its reference.

numba does not vectorise loops as short as a gene vector, so the arithmetic is written with LLVM's vector types,
which LLVM lowers to whatever the processor has. It stays in this file because numba's cache watches only
the file of the cached function.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

from netprog.methods.steps.walks import Walks

LANES = 8
FIRST_RATE, LAST_RATE = 0.025, 0.0001  # gensim's defaults
# Examples from this many distant walks are scored before any is applied, as if by that many of word2vec's
# threads: one at a time, the processor idles while each waits for the last.
ABREAST = 8
_POOL = 1 << 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT, _LONG = ir.IntType(32), ir.IntType(64)


def initial_vectors(genes: int, dimensions: int, seed: int) -> np.ndarray:
    """One start for all patients: separately trained vectors are comparable only from a shared start."""
    return (np.random.default_rng(seed).uniform(-1, 1, (genes, dimensions)) / dimensions).astype(np.float32)


def train_cbow(walks: Walks, start: np.ndarray, negatives: int, epochs: int, seed: int) -> np.ndarray:
    """The genes' vectors after training from `start`."""
    genes, dimensions = start.shape
    chunks = -(-dimensions // LANES)
    inputs, outputs = _aligned(genes, chunks), _aligned(genes, chunks)
    inputs[:, :dimensions] = start
    scratch = _aligned(ABREAST, chunks + negatives // LANES + 1)
    # Tuples carry their lengths into the types, so that the kernel is compiled for this shape.
    _train(walks.tokens, walks.starts, inputs, outputs, scratch, epochs, seed, ((0,) * chunks, (0,) * negatives))
    return inputs[:, :dimensions].copy()


def train_gensim(walks: Walks, start: np.ndarray, negatives: int, epochs: int, seed: int) -> np.ndarray:
    """The same, by gensim."""
    from gensim.models import Word2Vec

    sentences = [walk.tolist() for walk in np.split(walks.tokens.astype(str), walks.starts[1:-1])]
    model = Word2Vec(
        vector_size=start.shape[1], window=1, min_count=1, sample=0, negative=negatives, workers=1, seed=seed
    )
    model.build_vocab(sentences)
    rows = [model.wv.key_to_index[str(gene)] for gene in range(len(start))]
    model.wv.vectors[rows] = start
    model.train(sentences, total_examples=len(sentences), epochs=epochs)
    return np.asarray(model.wv.vectors[rows])


def _aligned(rows: int, chunks: int) -> np.ndarray:
    """Zeros that start on a cache line."""
    memory = np.zeros(rows * chunks * LANES + 16, np.float32)
    return memory[-memory.ctypes.data % 64 // 4 :][: rows * chunks * LANES].reshape(rows, -1)


class _Example:
    """Emits the instructions for one example. A row is a list of pointers, each to eight floats."""

    def __init__(self, builder: ir.IRBuilder, data: list[ir.Value], at: list[ir.Value], chunks: int, negatives: int):
        self.builder = builder
        inputs, outputs, scratch, examples, pool = data
        example, draw, slot = at
        left, target, right = self._read(examples, builder.mul(example, _LONG(3)), 3)
        self.context = [self._row(inputs, gene, chunks) for gene in (left, right)]
        self.scored = [self._row(outputs, gene, chunks) for gene in (target, *self._read(pool, draw, negatives))]
        kept = self._row(scratch, slot, chunks + negatives // LANES + 1)
        self.hidden, self.steps = kept[:chunks], kept[chunks:]

    def score(self, rate: ir.Value) -> None:
        """Keep the mean of the context, and the step for the target and for each negative."""
        left, right = map(self._load, self.context)
        hidden = [self._times(self._add(a, b), self._constant(0.5)) for a, b in zip(left, right)]
        logits = [reduce(self._add, map(self._times, hidden, self._load(row))) for row in self.scored]
        errors = [self._error(self._sums(logits[at : at + LANES]), at == 0) for at in range(0, len(logits), LANES)]
        self._store(self.hidden + self.steps, hidden + [self._times(error, self._spread(rate)) for error in errors])

    def apply(self, _: ir.Value) -> None:
        hidden, feedback = self._load(self.hidden), list[ir.Value]()
        steps = self._read(self.builder.bitcast(self.steps[0], ir.FloatType().as_pointer()), _LONG(0), len(self.scored))
        for row, step in zip(self.scored, map(self._spread, steps)):
            weights = self._load(row)
            products = [self._times(step, chunk) for chunk in weights]
            feedback = list(map(self._add, products, feedback)) or products
            self._store(row, [self._add(old, self._times(step, chunk)) for old, chunk in zip(weights, hidden)])
        # Both sides are loaded before either is stored, so a gene that is both sides is updated once.
        both = self.context[0] + self.context[1]
        self._store(both, list(map(self._add, self._load(both), feedback * 2)))

    def _error(self, logit: ir.Value, has_target: bool) -> ir.Value:
        """Label less sigmoid, by a Pade approximant (within 0.0003); zero beyond 6, as in word2vec."""
        square = self._times(logit, logit)

        def polynomial(*coefficients: float) -> ir.Value:
            return reduce(lambda sum_, c: self._add(self._times(sum_, square), c), map(self._constant, coefficients))

        centred = self.builder.fdiv(self._times(logit, polynomial(-1 / 240, -1.75, -63)), polynomial(0.25, 28, 252))
        error = self._add(self._constant(0.5 if has_target else -0.5, -0.5), centred)
        return self.builder.select(self.builder.fcmp_ordered("<", square, self._constant(36)), error, self._constant(0))

    def _sums(self, vectors: list[ir.Value]) -> ir.Value:
        """Lane i of the result is the sum of vector i."""
        vectors = vectors + [vectors[-1]] * (LANES - len(vectors))
        for lanes, step in [((0, 2, 8, 10, 4, 6, 12, 14), 1)] * 2 + [((0, 1, 2, 3, 8, 9, 10, 11), 4)]:
            vectors = [
                self._add(self._pick(a, b, lanes), self._pick(a, b, [lane + step for lane in lanes]))
                for a, b in zip(vectors[::2], vectors[1::2])
            ]
        return vectors[0]

    def _read(self, data: ir.Value, start: ir.Value, count: int) -> list[ir.Value]:
        return [self.builder.load(self.builder.gep(data, [self.builder.add(start, _LONG(k))])) for k in range(count)]

    def _row(self, data: ir.Value, number: ir.Value, chunks: int) -> list[ir.Value]:
        first = self.builder.mul(self.builder.zext(number, _LONG), _LONG(chunks))
        start = self.builder.gep(self.builder.bitcast(data, _VECTOR.as_pointer()), [first])
        return [self.builder.gep(start, [_LONG(chunk)]) for chunk in range(chunks)]

    def _load(self, row: list[ir.Value]) -> list[ir.Value]:
        return [self.builder.load(pointer, align=32) for pointer in row]

    def _store(self, row: list[ir.Value], values: list[ir.Value]) -> None:
        for pointer, value in zip(row, values):
            self.builder.store(value, pointer, align=32)

    def _add(self, a: ir.Value, b: ir.Value) -> ir.Value:
        return self.builder.fadd(a, b, flags=["contract"])

    def _times(self, a: ir.Value, b: ir.Value) -> ir.Value:
        return self.builder.fmul(a, b, flags=["contract"])

    def _constant(self, *values: float) -> ir.Value:
        """The last value fills the remaining lanes."""
        return ir.Constant(_VECTOR, [*values, *[values[-1]] * (LANES - len(values))])

    def _pick(self, a: ir.Value, b: ir.Value, lanes: Sequence[int]) -> ir.Value:
        return self.builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_INT, LANES), list(lanes)))

    def _spread(self, scalar: ir.Value) -> ir.Value:
        vector = self.builder.insert_element(self._constant(0), scalar, _INT(0))
        return self._pick(vector, vector, [0] * LANES)


def _instruction(phase: Callable[[_Example, ir.Value], None]) -> Any:
    @intrinsic
    def call(_: Any, arrays: Any, at: Any, rate: Any, shape: Any) -> Any:
        def emit(context: Any, builder: ir.IRBuilder, _: Any, values: list[ir.Value]) -> None:
            data = [context.make_array(kind)(context, builder, builder.extract_value(values[0], i)).data
                    for i, kind in enumerate(arrays)]  # fmt: skip
            places = [builder.extract_value(values[1], i) for i in range(3)]
            phase(_Example(builder, data, places, len(shape[0]), len(shape[1])), values[2])

        return types.void(arrays, types.UniTuple(types.int64, 3), types.float32, shape), emit

    return call


_score, _apply = _instruction(_Example.score), _instruction(_Example.apply)


@njit(nogil=True, cache=True)
def _negative_pool(tokens: np.ndarray, genes: int, size: int) -> np.ndarray:
    """Genes in proportion to their count to the power 0.75, in random order, to be read in stretches."""
    counts = np.zeros(genes)
    for token in tokens:
        counts[token] += 1
    ends = np.cumsum(counts**0.75)
    pool, gene = np.empty(size, np.uint16), 0
    for slot in range(size):
        while ends[gene] * size < (slot + 0.5) * ends[-1]:
            gene += 1
        other = int(np.random.random() * (slot + 1))
        pool[slot] = pool[other]
        pool[other] = gene
    return pool


@njit(nogil=True, cache=True)
def _examples(tokens: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Left, target and right for every token that has a neighbour."""
    examples, at = np.empty((len(tokens), 3), np.uint16), np.uint64(0)
    for walk in range(len(starts) - 1):
        genes = tokens[starts[walk] : starts[walk + 1]]
        if len(genes) > 1:
            left = genes[1]  # at either end of a walk the one neighbour is both sides of the context
            for position in range(len(genes)):
                right = genes[position + 1] if position + 1 < len(genes) else left
                examples[at, 0], examples[at, 1], examples[at, 2] = left, genes[position], right
                left, at = genes[position], at + np.uint64(1)
    return examples[:at]


@njit(nogil=True, cache=True)
def _train(
    tokens: np.ndarray,
    starts: np.ndarray,
    inputs: np.ndarray,
    outputs: np.ndarray,
    scratch: np.ndarray,
    epochs: int,
    seed: int,
    shape: tuple[tuple[int, ...], tuple[int, ...]],
) -> None:
    np.random.seed(seed)  # numba's own generator, one a thread
    examples, negatives, stretch = _examples(tokens, starts), len(shape[1]), 32
    pool = _negative_pool(tokens, len(inputs), _POOL + stretch * ABREAST * negatives)
    arrays, length = (inputs, outputs, scratch, examples, pool), -(-len(examples) // ABREAST)
    whole, rest = divmod(len(examples), max(length, 1))
    for epoch in range(epochs):
        for first in range(0, length, stretch):
            rate = np.float32(FIRST_RATE + (LAST_RATE - FIRST_RATE) * (epoch + first / length) / epochs)
            draw = int(np.random.random() * _POOL)
            for step in range(first, min(first + stretch, length)):
                slots = whole + (step < rest)
                for slot in range(slots):
                    _score(arrays, (step + slot * length, draw + slot * negatives, slot), rate, shape)
                for slot in range(slots):
                    _apply(arrays, (step + slot * length, draw + slot * negatives, slot), rate, shape)
                draw += ABREAST * negatives
