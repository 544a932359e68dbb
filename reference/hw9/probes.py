"""Inputs on which hw9's mistakes can be told apart. Students get this file."""

import numpy as np

from autograder.course.probes import Probes

RECORDS = [{"os": "win", "ad": "7"}, {"os": "ios", "ad": "7"}, {"os": "mac", "ad": "3"}]
VOCABULARY = {("ad", "3"): 1, ("ad", "7"): 2, ("os", "ios"): 3, ("os", "win"): 4}
ROWS = [
    (np.array([1, 3]), np.array([0.7, -1.3])),
    (np.array([2, 3]), np.array([1.9, 0.4])),
    (np.array([1]), np.array([-0.6])),
]
Y = np.array([1, 0, 0])
THETA = np.array([0.3, -0.8, 0.45, 1.1, -0.2])
P = np.array([0.37, 0.81, 0.06])

PROBES: Probes = {
    "build_vocabulary": [(RECORDS,), ([{"ad": "3"}, {"os": "ios"}],)],
    "encode": [({"os": "win", "ad": "7"}, VOCABULARY), ({"ad": "5", "os": "ios"}, VOCABULARY)],
    "parse_libsvm_line": [
        ("1 2:0.5 4:3",),
        ("-1 2:1",),
        ("1 10:2 9:5 30:1",),
        ("1 2:0 4:3",),
        ("1 2:1 # 5:1",),
        ("1\t2:1  4:3",),
    ],
    "format_libsvm_line": [
        (1, np.array([2, 6]), np.array([0.5, 3.0])),
        (0, np.array([2]), np.array([2 / 7])),
    ],
    "split_by_time": [(np.sin(np.arange(n)),) for n in (10, 17)] + [(np.arange(10) // 5 * 1.0,)],
    "recalibrate": [(P, 0.3)],
    "sparse_predict": [(ROWS, THETA), (ROWS, 500 * THETA)],
    "sparse_sgd_epoch": [(ROWS, Y, THETA, 0.3, 0.7, np.array([2, 0, 1]))],
    "log_loss": [(Y, P), (Y, np.array([0.0, 0.5, 0.5])), (Y, np.array([0.5, 1.0, 0.5]))],
}
