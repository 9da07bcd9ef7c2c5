"""CBOW with a window of 1 and negative sampling: a vectorised kernel, and gensim as its reference.

numba does not vectorise loops as short as a gene vector, so the arithmetic is written with LLVM's vector types,
which LLVM lowers to whatever the processor has. It stays in this file because numba's cache watches only
the file of the cached function.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from netprog.methods.steps.compiled import kernel
from netprog.methods.steps.walks import Walks

LANES = 16
FIRST_RATE, LAST_RATE = 0.025, 0.0001  # gensim's defaults
# Examples from this many distant walks are scored before any is applied, as if by that many of word2vec's
# threads: one at a time, the processor idles while each waits for the last.
ABREAST = 8
_POOL = 1 << 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT, _LONG = ir.IntType(32), ir.IntType(64)
Row = list[ir.Value]


def initial_vectors(genes: int, dimensions: int, seed: int) -> np.ndarray:
    """One start for all patients: separately trained vectors are comparable only from a shared start."""
    return (np.random.default_rng(seed).uniform(-1, 1, (genes, dimensions)) / dimensions).astype(np.float32)


def train_cbow(walks: Walks, start: np.ndarray, negatives: int, epochs: int, seed: int) -> np.ndarray:
    """The genes' vectors after training from `start`."""
    genes, dimensions = start.shape
    chunks = -(-dimensions // LANES)
    inputs, outputs = _aligned(genes, chunks), _aligned(genes, chunks)
    inputs[:, :dimensions] = start
    scratch = _aligned(1 + negatives, 1)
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


class _Step:
    """Emits the instructions for ABREAST examples. A row is a list of pointers, each to LANES floats."""

    def __init__(self, builder: ir.IRBuilder, data: list[ir.Value], at: list[ir.Value], chunks: int, negatives: int):
        self.builder, self.chunks, self.negatives = builder, chunks, negatives
        self.inputs, self.outputs, self.scratch, self.examples, self.pool = data
        self.first, self.stride, self.draw = at

    def learn(self, rate: ir.Value) -> None:
        contexts, scored_by_slot = zip(*(self._rows_of(self._genes_of(slot)) for slot in range(ABREAST)))
        hiddens = [self._mean(context) for context in contexts]
        steps = iter(self._steps(hiddens, scored_by_slot, rate))
        # Genes are read again, one example ahead, so that no store waits for its address to be loaded.
        coming = self._genes_of(0)
        for slot, hidden in enumerate(hiddens):
            context, scored = self._rows_of(coming)
            coming = self._genes_of((slot + 1) % ABREAST)
            feedback = list[ir.Value]()
            for row in scored:
                step = self._spread(self.builder.load(next(steps)))
                weights = self._load(row)
                products = [self._times(step, chunk) for chunk in weights]
                feedback = list(map(self._add, products, feedback)) or products
                self._store(row, [self._add(old, self._times(step, chunk)) for old, chunk in zip(weights, hidden)])
            # Both sides are loaded before either is stored, so a gene that is both sides is updated once.
            both = context[0] + context[1]
            self._store(both, list(map(self._add, self._load(both), feedback * 2)))

    def _genes_of(self, slot: int) -> list[ir.Value]:
        """An example's left, target and right genes, and then its negatives."""
        example = self.builder.add(self.first, self.builder.mul(self.stride, _LONG(slot)))
        own = self._read(self.examples, self.builder.mul(example, _LONG(3)), 3)
        return own + self._read(self.pool, self.builder.add(self.draw, _LONG(slot * self.negatives)), self.negatives)

    def _rows_of(self, genes: list[ir.Value]) -> tuple[list[Row], list[Row]]:
        """The two rows of the context, and the rows of the target and the negatives."""
        left, target, right, *drawn = genes
        context = [self._row(self.inputs, gene, self.chunks) for gene in (left, right)]
        return context, [self._row(self.outputs, gene, self.chunks) for gene in (target, *drawn)]

    def _mean(self, context: list[Row]) -> list[ir.Value]:
        left, right = map(self._load, context)
        return [self._times(self._add(a, b), self._constant(0.5)) for a, b in zip(left, right)]

    def _steps(self, hiddens: list[Row], scored_by_slot: Sequence[list[Row]], rate: ir.Value) -> list[ir.Value]:
        """Pointers to the step of each scored row. Through memory, a step is spread over the lanes for free."""
        products = [
            reduce(self._add, map(self._times, hidden, self._load(row)))
            for hidden, scored in zip(hiddens, scored_by_slot)
            for row in scored
        ]
        labels = [row is scored[0] for scored in scored_by_slot for row in scored]
        for number, at in enumerate(range(0, len(products), LANES)):
            error = self._error(self._sums(products[at : at + LANES]), labels[at : at + LANES])
            self._store(self._row(self.scratch, _INT(number), 1), [self._times(error, self._spread(rate))])
        return [self.builder.gep(self.scratch, [_LONG(at)]) for at in range(len(products))]

    def _error(self, logit: ir.Value, labels: list[bool]) -> ir.Value:
        """Label less sigmoid, by a Pade approximant (within 0.0003); zero beyond 6, as in word2vec."""
        square = self._times(logit, logit)

        def polynomial(*coefficients: float) -> ir.Value:
            return reduce(lambda sum_, c: self._add(self._times(sum_, square), c), map(self._constant, coefficients))

        centred = self.builder.fdiv(self._times(logit, polynomial(-1 / 240, -1.75, -63)), polynomial(0.25, 28, 252))
        error = self._add(self._constant(*(label - 0.5 for label in labels)), centred)
        return self.builder.select(self.builder.fcmp_ordered("<", square, self._constant(36)), error, self._constant(0))

    def _sums(self, vectors: list[ir.Value]) -> ir.Value:
        """Lane i of the result is the sum of vector i. Each round halves the vectors, by the cheapest shuffles."""
        vectors = vectors + [vectors[-1]] * (LANES - len(vectors))
        within_fours = [four + lane for four in range(0, LANES, 4) for lane in (0, 2, LANES, LANES + 2)]
        across_fours = [four + lane for four in range(0, 2 * LANES, 8) for lane in range(4)]
        for lanes, step in [(within_fours, 1)] * 2 + [(across_fours, 4)] * 2:
            vectors = [
                self._add(self._pick(a, b, lanes), self._pick(a, b, [lane + step for lane in lanes]))
                for a, b in zip(vectors[::2], vectors[1::2])
            ]
        return vectors[0]

    def _read(self, data: ir.Value, start: ir.Value, count: int) -> list[ir.Value]:
        """Four two-byte genes a load, so the array needs three to spare at its end."""
        genes = []
        for first in range(0, count, 4):
            place = self.builder.gep(data, [self.builder.add(start, _LONG(first))])
            word = self.builder.load(self.builder.bitcast(place, _LONG.as_pointer()), align=2)
            genes += [self.builder.and_(self.builder.lshr(word, _LONG(16 * k)), _LONG(0xFFFF)) for k in range(4)]
        return genes[:count]

    def _row(self, data: ir.Value, number: ir.Value, chunks: int) -> list[ir.Value]:
        first = self.builder.mul(self.builder.zext(number, _LONG), _LONG(chunks))
        start = self.builder.gep(self.builder.bitcast(data, _VECTOR.as_pointer()), [first])
        return [self.builder.gep(start, [_LONG(chunk)]) for chunk in range(chunks)]

    def _load(self, row: list[ir.Value]) -> list[ir.Value]:
        return [self.builder.load(pointer, align=4 * LANES) for pointer in row]

    def _store(self, row: list[ir.Value], values: list[ir.Value]) -> None:
        for pointer, value in zip(row, values):
            self.builder.store(value, pointer, align=4 * LANES)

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


@intrinsic
def _learn(_: Any, arrays: Any, at: Any, rate: Any, shape: Any) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, _: Any, values: list[ir.Value]) -> None:
        data = [context.make_array(kind)(context, builder, builder.extract_value(values[0], i)).data
                for i, kind in enumerate(arrays)]  # fmt: skip
        places = [builder.extract_value(values[1], i) for i in range(3)]
        _Step(builder, data, places, len(shape[0]), len(shape[1])).learn(values[2])

    return types.void(arrays, types.UniTuple(types.int64, 3), types.float32, shape), emit


@kernel()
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


@kernel()
def _examples(tokens: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Left, target and right for every token that has a neighbour. The first few come again, to fill the last step."""
    examples, at = np.empty((len(tokens) + ABREAST, 3), np.uint16), np.uint64(0)
    for walk in range(len(starts) - 1):
        genes = tokens[starts[walk] : starts[walk + 1]]
        if len(genes) > 1:
            left = genes[1]  # at either end of a walk the one neighbour is both sides of the context
            for position in range(len(genes)):
                right = genes[position + 1] if position + 1 < len(genes) else left
                examples[at, 0], examples[at, 1], examples[at, 2] = left, genes[position], right
                left, at = genes[position], at + np.uint64(1)
    filling = -np.int64(at) % ABREAST
    for again in range(filling):
        examples[np.int64(at) + again] = examples[again]
    return examples[: np.int64(at) + filling]


@kernel()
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
    pool = _negative_pool(tokens, len(inputs), _POOL + stretch * ABREAST * negatives + 3)
    arrays, length = (inputs, outputs, scratch, examples, pool), len(examples) // ABREAST
    for epoch in range(epochs):
        for first in range(0, length, stretch):
            rate = np.float32(FIRST_RATE + (LAST_RATE - FIRST_RATE) * (epoch + first / length) / epochs)
            draw = int(np.random.random() * _POOL)
            for step in range(first, min(first + stretch, length)):
                _learn(arrays, (step, length, draw), rate, shape)  # type: ignore[call-arg]
                draw += ABREAST * negatives
