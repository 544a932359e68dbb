"""The tests that grade hw9. Each exercise's first test is its ordinary one."""

import re
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.data.shipped import read_records, shipped_path
from autograder.testing import (
    FixedList,
    assert_agrees,
    assert_close,
    assert_equal,
    assert_returns,
    assert_that,
    exercise,
    indices,
    load_reference,
    numbers,
    parts,
)
from autograder.testing.edges import LARGE_SCORES, as_arrays
from autograder.testing.randomness import assert_equally_likely, assert_follows_rng, generators
from autograder.testing.strategies import (
    arrays,
    labels,
    learning_rates,
    penalties,
    rankings,
    seeds,
)

reference = load_reference(__file__)

FIELDS = {"os": ["mac", "ios", "win"], "city": ["xian", "hefei"], "day": ["tue", "mon", "fri"]}
AWKWARD_RECORDS = [
    [{"to": "Hefei", "from": "Hefei"}, {"to": "Hefei", "from": "Xian"}],
    [{"a": "x"}, {"b": "y", "c": "z"}, {}, {"a": "w", "c": "z"}],
    [{"hour": hour} for hour in ("9", "10", "09", "9.0")],
    [{"os": name} for name in ("mac", "Win", "Mac", " mac", "", "null", "合肥")],
    [{"ab": "c", "a": "bc"}, {"a b": "a", "a": "z", "a-b": "a"}, {"a=b": "c", "a": "b=c"}],
    [{"B": "1", "a": "1"}, {"tags": "x,y"}],
    FixedList({"id": str(number * 7919 % 1200)} for number in range(1500)),
    [{}],
    [],
]
EMPTY_ROW = np.array([], dtype=int), np.array([])
ROWS = as_arrays(([1, 3], [0.5, -2.0]), ([2], [1.5]), ([1, 2, 4], [-1.0, 0.25, 2.0]))
Y, THETA = np.array([1, 0, 1]), np.array([0.25, -0.5, 1.0, 0.75, -1.25, 2.0])
# The ordinary tests leave rows of one entry to the later ones.
LONGER_ROWS = [ROWS[0], (np.array([2, 5]), np.array([1.5, -0.75])), ROWS[2]]
LECTURE_INDICES = [5, 9, 12, 45, 154, 509, 4089, 45314, 988576]
LECTURE_LINE = "1 " + " ".join(f"{index}:1" for index in LECTURE_INDICES)
# `make pass-marks` measures honest trainers against these. The docstring states them too.
SOME_SIGNAL_AUC, GOOD_AUC, GOOD_LOG_LOSS = 0.60, 0.64, 0.65
TRAINING_SECONDS = 60


@st.composite
def record_lists(draw):
    rng = np.random.default_rng(draw(seeds()))
    return [
        {field: str(rng.choice(values)) for field, values in FIELDS.items()}
        for _ in range(draw(st.integers(2, 5)))
    ]


@st.composite
def sparse_rows(draw, d=9):
    rng = np.random.default_rng(draw(seeds()))
    size = draw(st.integers(2, 3))
    return np.sort(1 + rng.choice(d, size, replace=False)), draw(arrays((size,)))


@st.composite
def sparse_problems(draw):
    rows = draw(st.lists(sparse_rows(d=5), min_size=2, max_size=5))
    return rows, draw(labels(len(rows))), draw(arrays((6,), size=1))


def assert_same_indices(actual, expected, what=""):
    indices(actual, what)
    assert_equal(actual, expected, what)


def check_vocabulary(student, records):
    got, wanted = student.build_vocabulary(records), reference.build_vocabulary(records)
    assert_that(isinstance(got, dict), "The result should be a dict.", got, "a dict")
    observation = "The keys should be the records' (field, value) pairs."
    assert_that(got.keys() == wanted.keys(), observation, list(got), f"{list(wanted)[:12]}")
    what = "the indices of the pairs, in their sorted order"
    assert_same_indices([got[pair] for pair in wanted], list(wanted.values()), what)


@exercise("build_vocabulary", points=4)
@given(record_lists())
@example([{"os": "win", "city": "xian"}, {"os": "ios", "city": "xian"}])
def test_vocabulary(student, records):
    """The distinct (field, value) pairs are numbered from 1, in sorted order."""
    check_vocabulary(student, records)


@exercise("build_vocabulary", points=3)
def test_vocabulary_of_any_records(student):
    """Records may have different fields or none, and a field or a value may be any string."""
    for records in AWKWARD_RECORDS:
        check_vocabulary(student, records)


def check_encoding(student, record, vocabulary):
    got = parts(student.encode(record, vocabulary), "indices", "values")
    wanted = reference.encode(record, vocabulary)
    assert_same_indices(got[0], wanted[0], "indices")
    assert_close(got[1], wanted[1], "values")


@exercise("encode", points=3)
@given(record_lists())
def test_encoding(student, records):
    """The row has the index of each of the record's pairs, with the value 1."""
    check_encoding(student, dict(sorted(records[0].items())), reference.build_vocabulary(records))


@exercise("encode", points=2)
def test_encoding_is_ascending(student):
    """The handout's example record is 5:1 9:1 12:1, for any order of its fields."""
    pairs = [("weekday", str(day)) for day in range(1, 8)] + [("gender", "M"), ("gender", "F")]
    pairs += [("city", city) for city in ("Beijing", "Hefei", "Shanghai")]
    vocabulary = {pair: index for index, pair in enumerate(pairs, start=1)}
    chosen = [("weekday", "5"), ("gender", "F"), ("city", "Shanghai")]
    for record in (chosen, chosen[::-1]):
        for order in (vocabulary, dict(sorted(vocabulary.items()))):
            got = parts(student.encode(dict(record), order), "indices", "values")
            assert_same_indices(got[0], [5, 9, 12], "indices")
    check_encoding(student, {"a": "x", "b": "x"}, {("a", "x"): 988576, ("b", "x"): 40})


@exercise("encode", points=2)
def test_encoding_leaves_out_unseen_pairs(student):
    """A pair that is not in the vocabulary is left out, even if the row is then empty."""
    vocabulary = {("city", "hefei"): 1, ("os", "ios"): 2, ("os", "mac"): 3}
    for record in (
        {"city": "xian", "os": "mac"},
        {"age": "30", "city": "hefei", "os": "win"},
        {"city": "mac", "os": "Mac"},
        {},
    ):
        check_encoding(student, record, vocabulary)
    check_encoding(student, {"os": "mac"}, {})
    for records in AWKWARD_RECORDS[:6]:
        for record in records:
            check_encoding(student, record, reference.build_vocabulary(records))


def check_parsing(student, *lines):
    for line in lines:
        got = parts(student.parse_libsvm_line(line), "label", "indices", "values")
        wanted = reference.parse_libsvm_line(line)
        assert_equal(got[0], wanted[0], "label")
        assert_same_indices(got[1], wanted[1], "indices")
        assert_close(got[2], wanted[2], "values")


@exercise("parse_libsvm_line", points=3)
@given(st.integers(0, 1), sparse_rows())
@example(1, ROWS[0])
@example(0, ROWS[2])
def test_parsing(student, label, row):
    """An ordinary line gives its label, indices and values."""
    check_parsing(student, reference.format_libsvm_line(label, *row))


@exercise("parse_libsvm_line", points=2)
def test_parsing_any_numbers(student):
    """A positive label is 1, and any other is 0. Indices may be large, and zeros are kept."""
    for label in ("+1", "-1", "2", "0.25", "1.0", "-1.0", "0.0", "-0.5", "+0", "0.00", "1e-3"):
        check_parsing(student, f"{label} 3:1")
    check_parsing(student, LECTURE_LINE, "0 1:0 2:-0.0 3:1e-3 4:-2.5E2 5:+.5 6:7. 7:0.123456789")
    check_parsing(student, "1 16777217:1e300 3000000001:1")


@exercise("parse_libsvm_line", points=2)
def test_parsing_sorts_the_indices(student):
    """The indices are returned in ascending order, each with its own value."""
    check_parsing(student, "1 7:0.5 2:3", "0 9:1 10:-2 100:3 2:4", "1 3:1 1:3 2:2")


@exercise("parse_libsvm_line", points=2)
def test_parsing_any_layout(student):
    """Any whitespace separates items, # starts a comment, and a line may have no features."""
    check_parsing(student, "1\t2:1\t5:2", "  1   2:1 \t 5:2  \n", "0 2:1\r\n", "1\f2:1\v5:2")
    check_parsing(student, "1 2:1 # note", "1 2:1#3:1", "0 2:1 #see 7:7 # twice\n", "1 2:1 #")
    check_parsing(student, "1", "-1 \n", "1# 2:1")


def check_formatting(student, label, row):
    line, good = student.format_libsvm_line(label, *row), reference.format_libsvm_line(label, *row)

    def require(holds, observation):
        assert_that(holds, observation, line, f"a line such as {good[:200]!r}")

    require(isinstance(line, str), "The result should be a string.")
    require("\n" not in line and "\r" not in line, "The line should not end with a newline.")
    number = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
    items = rf"( \d+:{number})*" if len(row[0]) else " ?"
    has_the_indices = re.findall(r" (\d+):", line) == list(map(str, row[0].tolist()))
    require(
        re.fullmatch(f"{label}{items}", line) and has_the_indices,
        "The line should be the label, then each index:value.",
    )
    for text, value in zip(re.findall(r":(\S+)", line), row[1].tolist(), strict=True):
        require(float(text) == value, f"{text} is not read back as exactly {value}.")
        require(value % 1 or "." not in text, f"{text} is an integer, but has a decimal point.")


@exercise("format_libsvm_line", points=3)
@given(st.integers(0, 1), sparse_rows().filter(lambda row: np.all(row[1] % 1)))
@example(1, (np.array([2, 7]), np.array([0.5, -1.25])))
@example(0, LONGER_ROWS[1])
def test_formatting(student, label, row):
    """The line is the label, then index:value for each entry."""
    check_formatting(student, label, row)


@exercise("format_libsvm_line", points=2)
def test_formatting_whole_values(student):
    """An integer value has no decimal point, as in the handout. A row may have any length."""
    check_formatting(student, 1, (np.array(LECTURE_INDICES), np.ones(9)))
    values = np.array([0.0, 10.0, -3.0, 0.5, 2500.0, 123456789.0, 2.0**49, 1.25e20])
    check_formatting(student, np.int64(0), (np.arange(1, 9), values))
    check_formatting(student, 0, EMPTY_ROW)
    check_formatting(student, 0, ROWS[1])
    check_formatting(student, 1, (np.arange(1, 1102), np.ones(1101)))


@exercise("format_libsvm_line", points=3)
def test_formatting_loses_no_digits(student):
    """Every value is read back as exactly the same number."""
    for value in (1 / 3, 0.1 + 0.2, 1 + 2.0**-52, -10.05, 1e-10, 2.5e-20, 5e-324, 1e15 + 0.5):
        check_formatting(student, 1, (np.array([4]), np.array([value])))


def check_split(student, timestamps):
    names = "train", "validation", "test"
    got, wanted = (
        parts(student.split_by_time(timestamps), *names),
        reference.split_by_time(timestamps),
    )
    for each in zip(got, wanted, names, strict=True):
        assert_same_indices(*each)


@exercise("split_by_time", points=3)
@given(st.sampled_from([10, 20, 30]), seeds())
def test_split(student, n, seed):
    """The earliest 80% is for training, the next 10% for validation, and the rest for testing."""
    check_split(student, 100.0 + np.random.default_rng(seed).permutation(n))


@exercise("split_by_time", points=2)
def test_split_of_any_length(student):
    """The splits are at ⌊8n/10⌋ and ⌊9n/10⌋, for any n and any spacing of the times."""
    for n in [*range(1, 32), 1009]:
        check_split(student, np.tan(np.arange(n) + 2.0))
    check_split(student, 1_700_000_000_000_000_000 + np.arange(12) * 5 % 12)


@exercise("split_by_time", points=2)
def test_split_with_equal_times(student):
    """Examples with equal times keep their order, even when they are in different parts."""
    for n in (10, 60, 1000):
        shuffled = np.random.default_rng(0).integers(3, size=n) / 2
        for timestamps in (shuffled, np.sort(shuffled)[::-1], np.full(n, 7)):
            order = np.concatenate([indices(part) for part in student.split_by_time(timestamps)])
            is_sorted = len(set(order)) == n and all(np.diff(timestamps[order]) >= 0)
            is_stable = not is_sorted or all(order == np.argsort(timestamps, kind="stable"))
            observation, expected = (
                "Examples with equal times changed order.",
                "ascending indices for equal times",
            )
            assert_that(is_stable, observation, order, expected, mistake="unstable_sort")
            check_split(student, timestamps)


def kept(student, y, rate, rng):
    """For each negative, whether it is kept."""
    chosen = indices(student.downsample_negatives(y, rate, rng))
    is_in_range = not np.count_nonzero((chosen < 0) | (chosen >= len(y)))
    assert_that(is_in_range, "An index is out of range.", chosen, "indices")
    counts = np.bincount(chosen, minlength=len(y))
    for is_faulty, observation, expected, mistake in (
        (counts > 1, "An index is repeated.", "each index once", "draws_with_replacement"),
        (counts < y, "A positive is left out.", "every positive", "thins_the_positives"),
    ):
        assert_that(not np.count_nonzero(is_faulty), observation, chosen, expected, mistake=mistake)
    return counts[y == 0] == 1


def check_share(student, y, rate, n_seeds):
    share = np.mean([kept(student, y, rate, rng) for rng in generators(n_seeds)])
    negatives = np.sum(y == 0)
    # Six standard errors for coin flips, and one example for a count that is rounded.
    slack = 6 * np.sqrt(rate * (1 - rate) / negatives / n_seeds) + 1 / negatives
    is_right = abs(share - rate) <= slack
    mistake = None
    if abs(1 - share - rate) <= slack:
        mistake = "keeps_the_complement"
    elif abs(1 - np.exp(-rate) - share) <= slack / 2:  # What is left once repeats are merged.
        mistake = "draws_with_replacement"
    observation = "The wrong fraction of the negatives is kept."
    assert_that(is_right, observation, share, f"about {rate}", mistake=mistake)


@exercise("downsample_negatives", points=4)
@pytest.mark.parametrize("rate", [0.25, 0.7])
def test_downsampling(student, rate):
    """It keeps every positive, and the given fraction of the negatives."""
    check_share(student, np.array([0, 1, 0, 0, 1, 0]), rate, 1)
    check_share(student, np.arange(600) % 3 // 2, rate, 40)


@exercise("downsample_negatives", points=1)
@pytest.mark.parametrize("rate", [0.25, 0.4, 0.5, 0.7, 0.004])
def test_downsampling_keeps_the_order(student, rate):
    """The indices are ascending."""
    mixed = [np.arange(n) % 3 // 2 for n in (60, 600)]
    mostly_positive = np.arange(300) % 5 // 4 ^ 1
    for y in (np.array([0, 1, 0, 0, 1, 0]), *mixed, mostly_positive, np.zeros(2000, dtype=int)):
        for rng in generators(5):
            chosen = indices(student.downsample_negatives(y, rate, rng))
            is_ascending = (chosen[1:] > chosen[:-1]).all()
            observation = "The indices are not in ascending order."
            assert_that(
                is_ascending, observation, chosen, "ascending indices", mistake="unsorted_sample"
            )


@exercise("downsample_negatives", points=2)
def test_downsampling_is_random(student):
    """Only rng decides which negatives are kept, and each has the same probability."""
    y = np.arange(60) % 3 // 2

    def draw(rng):
        return kept(student, y, 0.5, rng)

    assert_follows_rng(draw, ignores="ignores_rng", fixed="keeps_fixed_negatives")
    observation = "Some negatives are kept far more often than others."
    samples = assert_equally_likely(draw, observation, "keeps_fixed_negatives")
    different = len({sample.tobytes() for sample in samples[:100]})
    assert_that(
        different > 95, "100 different seeds give only a few different samples.", different, "100"
    )


@exercise("downsample_negatives", points=1)
def test_downsampling_any_labels(student):
    """It works for a rate of 1 or a very small one, and when a class is missing."""
    for y, rate in (([0, 1, 0, 0], 1.0), ([0, 0], 1), ([1, 1, 1], 0.5), ([1], 0.1), ([0], 1.0)):
        chosen = student.downsample_negatives(np.array(y), rate, np.random.default_rng(0))
        assert_same_indices(chosen, np.arange(len(y)))
    check_share(student, np.zeros(2000, dtype=int), 0.004, 30)
    check_share(student, np.arange(300) % 5 // 4 ^ 1, 0.4, 40)
    for y in ([0], [0, 0, 0], [0, 1]):
        check_share(student, np.array(y), 1e-6, 1)


@exercise("recalibrate", points=3)
@given(rankings(), st.integers(5, 45).map(lambda hundredths: hundredths / 100))
def test_recalibration(student, ranking, rate):
    """It multiplies each probability's odds by the rate."""
    _, p = ranking
    odds = rate * p / (1 - p)
    assert_returns(student.recalibrate, p, rate, expected=odds / (1 + odds))


@exercise("recalibrate", points=2)
@pytest.mark.parametrize("rate", [0.75, 1.0, 1, 1e-9])
def test_recalibration_at_the_extremes(student, rate):
    """It works for probabilities of 0 and 1, and for a rate of 1 or a very small one."""
    for p in ([0.0, 0.5, 1.0], [0.25], [1e-7, 1 - 2.0**-30]):
        assert_agrees(student.recalibrate, reference.recalibrate, np.array(p), rate)


@exercise("sparse_predict", points=4)
@given(sparse_problems())
@example((LONGER_ROWS, Y, THETA))
def test_sparse_predictions(student, problem):
    """Each probability is σ(score), where the score includes the intercept and the row's values."""
    rows, _, theta = problem
    assert_agrees(student.sparse_predict, reference.sparse_predict, rows, theta)


@exercise("sparse_predict", points=2)
def test_sparse_predictions_of_any_rows(student):
    """It works for one row or many, for rows of one entry or none, and for a theta of integers."""
    for rows in (ROWS[:1], [EMPTY_ROW], [EMPTY_ROW, *ROWS, EMPTY_ROW] * 2, ROWS * 700):
        for theta in (THETA, np.array([1, -2, 1, 0, 3])):
            assert_agrees(student.sparse_predict, reference.sparse_predict, rows, theta)


@exercise("sparse_predict", points=2)
def test_sparse_predictions_are_stable(student):
    """The probabilities are finite and accurate for scores from −1000 to 1000."""
    rows = [(np.array([1]), np.array([score / 4])) for score in LARGE_SCORES]
    assert_agrees(student.sparse_predict, reference.sparse_predict, rows, np.array([0.0, 4.0]))


def check_epoch(student, *arguments):
    assert_agrees(student.sparse_sgd_epoch, reference.sparse_sgd_epoch, *arguments)


@exercise("sparse_sgd_epoch", points=7)
@given(sparse_problems(), learning_rates(), penalties(), seeds())
@example((LONGER_ROWS, Y, THETA), 0.25, 0.5, 2)
def test_sparse_epoch(student, problem, lr, lam, seed):
    """Each step decays and updates the weights of the row's features, and updates the intercept."""
    check_epoch(
        student, *problem, lr, lam, np.random.default_rng(seed).permutation(len(problem[1]))
    )


@exercise("sparse_sgd_epoch", points=3)
def test_sparse_epoch_on_any_rows(student):
    """It works for any order and λ, short or empty rows, values of 0, and a theta of integers."""
    rows, y = [*ROWS, EMPTY_ROW, (np.array([2, 4]), np.array([0.0, 1.0]))], np.array([*Y, 0, 1])
    for order in ([3], [4], [2, 2, 0], [4, 3, 2, 1, 0, 3, 1], []):
        for theta in (THETA, np.array([1, -2, 1, 0, 3])):
            for lr, lam in ((0.25, 0.5), (0.1, 0), (1, 1.5)):
                check_epoch(student, rows, y, theta, lr, lam, np.array(order, dtype=int))


@exercise("sparse_sgd_epoch", points=2)
def test_sparse_epoch_is_stable(student):
    """It is finite and accurate for scores from −1000 to 1000."""
    for score in LARGE_SCORES:
        for y in ([0], [1]):
            rows, theta = [(np.array([1]), np.array([score / 4]))], np.array([0.0, 4.0])
            check_epoch(student, rows, np.array(y), theta, 0.5, 0.1, np.array([0]))


@lru_cache(maxsize=3)
def many_features(n):
    """The features grow with the rows, so that a step that depends on d makes quadratic work."""
    rng, d = np.random.default_rng(0), 250 * n
    columns = 1 + np.arange(5) * (d // 5) + rng.integers(d // 5, size=(n, 5))
    rows = FixedList(zip(columns, rng.normal(size=(n, 5)), strict=True))
    arguments = rows, rng.integers(2, size=n), rng.random(d + 1), 0.1, 0.5, rng.permutation(n)
    return arguments, reference.sparse_sgd_epoch(*arguments)


@exercise("sparse_sgd_epoch", points=4, scale_seconds=10, trial_size=4000)
def test_sparse_epoch_at_scale(student, size=20_000):
    """With five million features, a step takes no longer than with five."""
    arguments, expected = many_features(size)
    assert_close(student.sparse_sgd_epoch(*arguments), expected)


@exercise("log_loss", points=3)
@given(rankings())
def test_log_loss(student, ranking):
    """It is the mean cross-entropy of the labels and the probabilities."""
    assert_agrees(student.log_loss, reference.log_loss, *ranking, rtol=1e-4)


@exercise("log_loss", points=2)
def test_log_loss_is_clipped(student):
    """Probabilities are clipped to exactly the range [1e-15, 1 − 1e-15]."""
    cases = [([y], [p]) for y in (1, 0) for p in (0.0, 1.0, 1e-30, 2e-15, 1e-12, 1 - 2.0**-46)]
    for case in as_arrays(*cases, ([1, 0, 1, 0], [1.0, 0.0, 0.0, 0.5]), ([1] * 3000, [0.3] * 3000)):
        assert_agrees(student.log_loss, reference.log_loss, *case, rtol=1e-4)


@cache
def flights():
    """The training arguments but for rng, the row and column of each later 1, and the labels."""
    records, y = read_records(shipped_path("flights.csv.gz"))
    later, later_y = read_records(Path(__file__).with_name("flights_later.csv.gz"))
    # Numbered unlike a student's own vocabulary, so that weights trained beforehand are no use.
    pairs = reference.build_vocabulary(records)
    shuffled = 1 + np.random.default_rng(20130801).permutation(len(pairs))
    vocabulary = dict(zip(pairs, shuffled.tolist(), strict=True))
    # A record's row has 0 for each pair that the training flights lack.
    table, later_table = (
        np.sort([[vocabulary.get(pair, 0) for pair in record.items()] for record in part])
        for part in (records, later)
    )
    rows = FixedList(zip(table, np.ones(table.shape), strict=True))
    later_entries = later_table.nonzero()[0], later_table[later_table > 0]
    return (rows, y, len(vocabulary)), later_entries, later_y


@cache
def first_flights():
    (rows, y, _), _, _ = flights()
    return FixedList(rows[:500]), y[:500]


def measure(theta):
    """The AUC and the log loss of these weights on the later flights."""
    _, (owners, columns), y = flights()
    p = np.exp(-np.logaddexp(0, -theta[0] - np.bincount(owners, theta[columns], len(y))))
    negatives, positives = np.sort(p[y == 0]), np.sort(p[y == 1])
    below = sum(np.searchsorted(negatives, positives, side) for side in ("left", "right")) / 2
    return below.mean() / len(negatives), reference.log_loss(y, p)


@lru_cache(maxsize=1)
def trained(student):
    """One training serves all the tiers."""
    (rows, y, n_features), _, _ = flights()
    value = student.train_ctr_model(rows, y, n_features, np.random.default_rng(0))
    theta = numbers(value, (n_features + 1,))
    is_finite = np.isfinite(theta).all()
    assert_that(is_finite, "A weight is not finite.", value, "finite weights", mistake="diverges")
    return measure(theta)


@exercise("train_ctr_model", points=8, scale_seconds=TRAINING_SECONDS)
def test_model_learns(student):
    """On later flights, the AUC is at least 0.60."""
    auc, _ = trained(student)
    mistake = "learns_backwards" if auc < 0.45 else "learns_no_ranking" if auc < 0.55 else None
    expected = f"an AUC of at least {SOME_SIGNAL_AUC}"
    assert_that(
        auc >= SOME_SIGNAL_AUC, "The model's ranking is too poor.", auc, expected, mistake=mistake
    )


@exercise("train_ctr_model", points=5, scale_seconds=TRAINING_SECONDS)
def test_model_ranks_well(student):
    """On later flights, the AUC is at least 0.64."""
    auc, _ = trained(student)
    observation = (
        "The model has learned something, but it stops too early, is too noisy, or overfits."
    )
    assert_that(auc >= GOOD_AUC, observation, auc, f"an AUC of at least {GOOD_AUC}")


@exercise("train_ctr_model", points=5, scale_seconds=TRAINING_SECONDS)
def test_model_is_calibrated(student):
    """On later flights, the log loss is at most 0.65."""
    _, loss = trained(student)
    observation, expected = (
        "The model's probabilities are inaccurate.",
        f"a log loss of at most {GOOD_LOG_LOSS}",
    )
    assert_that(loss <= GOOD_LOG_LOSS, observation, loss, expected, mistake="poorly_calibrated")


@exercise("train_ctr_model", points=2, scale_seconds=TRAINING_SECONDS)
def test_training_is_repeatable(student):
    """The same seed gives the same weights. Every feature has a weight, even if it never occurs."""
    (_, _, n_features), _, _ = flights()
    first, second = (
        student.train_ctr_model(*first_flights(), n_features + 7, np.random.default_rng(1))
        for _ in range(2)
    )
    first, second = (numbers(each, (n_features + 8,)) for each in (first, second))
    assert_that(np.isfinite(first).all(), "A weight is not finite.", first, "finite weights")
    observation = "Two generators with the same seed gave different weights."
    is_same = np.allclose(first, second)
    assert_that(
        is_same, observation, second, "the first run's weights", mistake="trains_without_rng"
    )
