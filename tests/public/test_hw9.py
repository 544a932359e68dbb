"""Public tests for hw9. The hidden tests go further: they cover all that each docstring says."""

import numpy as np

from autograder.testing import (
    assert_close,
    assert_equal,
    assert_parts_close,
    assert_that,
    exercise,
    indices,
    numbers,
)

RECORDS = [{"os": "mac", "city": "Xian"}, {"os": "ios", "city": "Xian"}, {"city": "Hefei"}]
VOCABULARY = {("city", "Hefei"): 1, ("city", "Xian"): 2, ("os", "ios"): 3, ("os", "mac"): 4}
ROWS = [(np.array([1, 3]), np.array([1.0, 0.5])), (np.array([1]), np.array([2.0]))]
THETA = np.array([-1.0, 2.0, 7.0, -2.0])


@exercise("build_vocabulary")
def test_vocabulary(student):
    """Three records contain four distinct pairs."""
    vocabulary = student.build_vocabulary(RECORDS)
    assert_that(vocabulary == VOCABULARY, "", vocabulary, str(VOCABULARY))


@exercise("encode")
def test_encoding(student):
    """A record with two known pairs."""
    assert_parts_close(
        student.encode(RECORDS[0], VOCABULARY), ([2, 4], [1, 1]), "indices", "values"
    )


@exercise("encode")
def test_encoding_an_unseen_pair(student):
    """A pair that is not in the vocabulary is left out."""
    row = student.encode({"os": "ios", "city": "Lhasa"}, VOCABULARY)
    assert_parts_close(row, ([3], [1]), "indices", "values")


@exercise("parse_libsvm_line")
def test_parsing(student):
    """An ordinary line."""
    result = student.parse_libsvm_line("1 5:1 9:0.5 12:1")
    assert_parts_close(result, (1, [5, 9, 12], [1, 0.5, 1]), "label", "indices", "values")


@exercise("parse_libsvm_line")
def test_parsing_an_untidy_line(student):
    """A line with a label of −1, a tab, unsorted indices and a comment."""
    result = student.parse_libsvm_line("-1 7:0.5\t2:3 # no click\n")
    assert_parts_close(result, (0, [2, 7], [3, 0.5]), "label", "indices", "values")


@exercise("format_libsvm_line")
def test_formatting(student):
    """The handout's example."""
    line = student.format_libsvm_line(1, np.array([5, 9, 12]), np.ones(3))
    assert_that(line == "1 5:1 9:1 12:1", "", line, "'1 5:1 9:1 12:1'")


@exercise("format_libsvm_line")
def test_formatting_keeps_every_digit(student):
    """The value 1/3 is read back as exactly the same number."""
    line = student.format_libsvm_line(0, np.array([4]), np.array([1 / 3]))
    assert_that(float(line.removeprefix("0 4:")) == 1 / 3, "", line, f"'0 4:{1 / 3}'")


@exercise("split_by_time")
def test_split(student):
    """Seven examples are split into 5, 1 and 1."""
    result = student.split_by_time(np.array([50.0, 10.0, 40.0, 15.0, 30.0, 60.0, 20.0]))
    assert_parts_close(result, ([1, 3, 6, 4, 2], [0], [5]), "train", "validation", "test")


@exercise("downsample_negatives")
def test_downsampling(student):
    """At a rate of 0.2, all 100 positives are kept, and about 200 of 1,000 negatives."""
    y = np.tile([1] + [0] * 10, 100)
    kept = indices(student.downsample_negatives(y, 0.2, np.random.default_rng(0)))
    assert_equal(kept, np.unique(kept), "the indices, ascending and without repeats")
    assert_equal(y[kept].sum(), 100, "the number of positives")
    assert_close(np.sum(y[kept] == 0), 200, "the number of negatives, within 80", atol=80)


@exercise("recalibrate")
def test_recalibration(student):
    """At a rate of 0.25, odds of 1 to 1 become 1 to 4."""
    assert_close(student.recalibrate(np.array([0.5, 0.8, 0.0]), 0.25), [0.2, 0.5, 0])


@exercise("sparse_predict")
def test_sparse_predictions(student):
    """Scores of 0 and 3 give 0.5 and 0.953."""
    assert_close(student.sparse_predict(ROWS, THETA), [0.5, 0.95257413])


@exercise("sparse_sgd_epoch")
def test_sparse_step(student):
    """One step does not change the weight of a feature that is not in the row."""
    theta = student.sparse_sgd_epoch(ROWS, np.array([1, 0]), THETA, 0.5, 0.2, np.array([0]))
    assert_close(theta, [-0.75, 2.05, 7, -1.675])


@exercise("sparse_sgd_epoch")
def test_sparse_epoch(student):
    """The second step starts from the result of the first."""
    theta = student.sparse_sgd_epoch(ROWS, np.array([1, 0]), THETA, 0.5, 0.2, np.array([0, 1]))
    assert_close(theta, [-1.23305242, 0.87889516, 7, -1.675])


@exercise("log_loss")
def test_log_loss(student):
    """Two fairly good predictions have a mean loss of 0.367."""
    assert_close(student.log_loss(np.array([1, 0]), np.array([0.8, 0.4])), 0.36698459, rtol=1e-4)


@exercise("log_loss")
def test_log_loss_of_a_certain_miss(student):
    """A probability of 0 for the true label gives a loss of −log 1e-15."""
    assert_close(student.log_loss(np.array([1]), np.array([0.0])), -np.log(1e-15), rtol=1e-4)


@exercise("train_ctr_model", scale_seconds=60)
def test_training(student):
    """On simulated clicks, ads that are clicked more get larger weights."""
    rng = np.random.default_rng(0)
    ads = rng.integers(3, size=6000)
    y = (rng.random(6000) < np.array([0.3, 0.05, 0.7])[ads]).astype(int)
    rows = [(np.array([ad + 1]), np.ones(1)) for ad in ads]
    theta = numbers(student.train_ctr_model(rows, y, 3, np.random.default_rng(1)), (4,))
    assert_that(theta[3] > theta[1] > theta[2], "", theta, "theta[3] > theta[1] > theta[2]")
