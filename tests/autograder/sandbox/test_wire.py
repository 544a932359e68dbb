"""Values survive the trip between processes, and nothing but data does."""

import contextlib
from fractions import Fraction

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

from autograder.sandbox.module import Limits, SandboxedModule
from autograder.sandbox.packing import nodes
from autograder.sandbox.packing.batches import pack_batch, unpack_batch
from autograder.sandbox.packing.replies import pack_alone
from autograder.sandbox.packing.snapshots import BatchSnapshot, snapshot
from autograder.sandbox.protocol import FaultError
from autograder.sandbox.wire import (
    FixedList,
    Opaque,
    Packed,
    WireError,
    pack,
    pack_for_grader,
    pack_to_store,
    unpack,
)

decode = msgspec.msgpack.Decoder(nodes.Node).decode
seeded = settings(max_examples=200, derandomize=True, database=None, deadline=None)
ARRAYS = npst.arrays(
    st.sampled_from(["bool", "int8", "int64", "uint64", "float32", "float64"]),
    npst.array_shapes(min_dims=0, min_side=0, max_side=3),
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**200), 2**200) | st.floats() | st.text() | ARRAYS,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text(), inner),
    max_leaves=6,
)


@seeded
@given(VALUES)
def test_data_comes_back_unchanged(value):
    back = unpack(pack(value))
    np.testing.assert_equal(back, value)
    assert repr(back) == repr(value)


@seeded
@given(VALUES, st.integers(0), st.binary(max_size=4), st.integers(0, 2))
def test_damaged_bytes_raise_nothing_but_a_wire_error(value, place, junk, cut):
    tree, blob = pack(value)
    place %= len(tree)
    with contextlib.suppress(WireError):
        decoded = unpack(Packed(tree[:place] + junk + tree[place + cut :], blob))
        assert pack(decoded).tree


@pytest.mark.parametrize(
    "tree",
    [
        msgspec.msgpack.encode([3, "object", [1], False]),
        msgspec.msgpack.encode([3, "float64", [2**27, 2**27], False]),
        msgspec.msgpack.encode([4, "int64", 2**62, False]),
        msgspec.msgpack.encode([9, 2**40, ["bool", "bool"]]),
        b"\x92\x00\x91" * 100_000 + b"\xc0",
        b"\x92\x00\xdd\xff\xff\xff\xff",
    ],
    ids=["object dtype", "huge array", "huge list", "huge pairs", "deep", "huge length"],
)
def test_a_bomb_is_refused(tree):
    with pytest.raises(WireError):
        unpack(Packed(tree, bytes(8)))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Fraction(1, 4), 0.25),
        (range(3), np.arange(3)),
        (np.array([1, 2], dtype=object), [1, 2]),
        (np.arange(6).reshape(2, 3).T, np.array([[0, 3], [1, 4], [2, 5]])),
        (np.ones(2, np.longdouble), np.ones(2)),
        ([0.5] * 1000, [0.5] * 1000),
        ({1, 2}, Opaque("set")),
        (print, Opaque("builtin_function_or_method")),
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_objects_arrive_as_data_or_as_a_name(value, expected):
    back = unpack(pack(value))
    assert type(back) is type(expected)
    np.testing.assert_equal(back, expected)


@pytest.mark.parametrize(
    "last",
    [
        (np.arange(0), np.ones(0)),
        (np.arange(9)[::2], np.ones(1)),
        (np.ones(2), np.ones(2)),
        (np.arange(2), np.ones((2, 1))),
        (np.arange(2), [1.0, 1.0]),
        [np.arange(2), np.ones(2)],
        (np.arange(2),),
    ],
)
def test_a_long_list_of_rows_comes_back_unchanged(last):
    rows = [(np.arange(n % 4), np.full(n % 4, n / 2)) for n in range(300)] + [last]
    assert repr(unpack(pack(rows))) == repr(rows)


@pytest.mark.parametrize("lengths", [[0], [3], [2, 0, 1]])
def test_a_fixed_list_arrives_as_a_list_of_rows_that_share_no_entry(lengths):
    rows = [(np.arange(n), np.full(n, 0.5)) for n in lengths * 300]
    fixed = FixedList(rows)
    assert pack((1.5, fixed, np.ones(2), fixed)) == pack((1.5, rows, np.ones(2), rows))
    back = unpack(pack(fixed))
    back[0][1][:] = 7
    assert type(back) is list and repr(back[1:]) == repr(rows[1:])


def test_rows_cannot_claim_more_memory_than_their_bytes_or_their_limit():
    for count, blob in (
        (1, np.array([5, 0])),
        (1, np.array([-1, 0])),
        (10**6, np.zeros(2 * 10**6)),
    ):
        with pytest.raises(WireError):
            unpack(Packed(msgspec.msgpack.encode([9, count, ["bool", "bool"]]), blob.tobytes()))


SOURCE = """
def apply(f, x): return f(x)
def draw(rng): return rng.random()
def lend(f, rng): return f(rng), rng.random()
def compose(f): return f(lambda x: x + 1)
"""


@pytest.fixture
def call(sandbox):
    with SandboxedModule(sandbox[0], SOURCE, "sample", [], Limits()) as program:
        yield lambda name, *args: program.call(name, args, {}).value


def test_callables_cross_as_handles_in_both_directions(call):
    assert call("apply", lambda x: x.sum(), np.arange(4)) == 6
    assert call("compose", lambda g: g(g(1))) == 3


def test_a_callbacks_error_reaches_the_student_as_its_type_and_text(call):
    with pytest.raises(FaultError) as caught:
        call("apply", lambda x: 1 / x, 0)
    raised = caught.value.fault.raised
    assert (raised.type_name, raised.frames) == ("ZeroDivisionError", ((2, "apply"),))


def test_a_generator_advances_as_if_it_were_shared(call):
    rng, expected = np.random.default_rng(1), np.random.default_rng(1).random(4).tolist()
    assert [call("draw", rng), *call("lend", lambda r: r.random(), rng), rng.random()] == expected


def test_a_list_of_numpys_numbers_reaches_the_grader_as_plain_numbers():
    value = [np.float64(0.1), 2.0], [np.float64(0.1), 2], [np.int64(3)], [np.float32(0.5)]
    arrived = unpack(pack_for_grader(value))
    assert repr(arrived) == repr(([0.1, 2.0], [0.1, 2], [3], [np.float32(0.5)]))


NUMBERS = st.booleans() | st.integers(-(2**70), 2**70) | st.floats()


@seeded
@given(st.lists(st.lists(NUMBERS, max_size=4), max_size=4) | VALUES)
def test_rows_reach_the_grader_with_each_number_of_its_own_type(value):
    assert repr(unpack(pack_for_grader(value))) == repr(value)


@pytest.mark.parametrize("rows", [[[1.5, 2]] * 300, [[], [1.5], [2, 3]], [[]], [[True]] * 3])
def test_rows_are_measured_as_any_other_list_of_lists(rows):
    assert type(node := decode(pack_for_grader(rows).tree)) is nodes.Rows
    assert nodes.Measurer().extent(node) == nodes.Measurer().extent(decode(pack(rows).tree))


def test_a_stored_generator_has_only_the_nodes_of_version_1():
    rng = np.random.default_rng(7)
    rng.random()
    assert type(decode(pack(rng).tree).state) is nodes.State
    assert type(decode(pack_to_store(rng).tree).state) is nodes.Dict
    copies = unpack(pack(rng)), unpack(pack_to_store(rng))
    assert [each.random() for each in copies] == [rng.random()] * 2


@pytest.mark.parametrize("text", [b"[", b"[1]", b'{"a": {"b": {}}}', b'{"a": "%b"}' % (b"x" * 200)])
def test_a_forged_state_is_refused(text):
    with pytest.raises(WireError):
        unpack(Packed(msgspec.msgpack.encode(nodes.State(text)), b""))


def replace_with_copies(rows):
    rows[:] = [(indices.copy(), values.copy()) for indices, values in rows]


@pytest.mark.parametrize("lengths", [[3], [0, 2, 1]], ids=["even", "ragged"])
@pytest.mark.parametrize(
    ("use", "is_change"),
    [
        (len, False),
        (replace_with_copies, False),
        (lambda rows: rows[-1][1].fill(9), True),
        (lambda rows: rows[1][0].fill(9), True),
        (list.reverse, True),
        (list.pop, True),
        (list.clear, True),
        (lambda rows: rows.append(rows[0]), True),
        (lambda rows: rows.__setitem__(5, None), True),
    ],
)
def test_a_change_to_a_long_list_of_rows_is_seen(lengths, use, is_change):
    rows = unpack(pack([(np.arange(n), np.full(n, i / 2)) for i, n in enumerate(lengths * 300)]))
    is_current = snapshot(rows)
    use(rows)
    assert is_current() != is_change


@seeded
@given(VALUES | st.floats().map(np.float64))
def test_the_quick_reply_opens_as_the_usual_one_does(value):
    assert pack(unpack(Packed(*pack_alone(value)))) == pack(unpack(pack_for_grader((value,))))


def batch_of(*arguments):
    """Return a batch that makes the same call twice."""
    request = pack(("f", arguments[:-1], {"last": arguments[-1]}))
    return unpack_batch(pack_batch((request, request)))


@seeded
@given(VALUES, VALUES)
def test_a_batch_holds_what_single_calls_would_get(first, last):
    batch = batch_of(first, last)
    assert [pack(call) for call in batch.calls] == [
        pack(("f", (first,), {"last": last}, False))
    ] * 2
    assert all(array.flags.owndata and array.flags.writeable for array in batch.arrays)
    assert BatchSnapshot(batch).is_current()


def test_the_generators_of_a_batch_share_no_state():
    rng = np.random.default_rng(3)
    rng.random(), rng.spawn(1)
    calls = batch_of(rng, None).calls
    expected = rng.random(), rng.spawn(1)[0].random()
    for _, (own,), _, has_generator in calls:
        assert has_generator and (own.random(), own.spawn(1)[0].random()) == expected


@pytest.mark.parametrize(
    "change",
    [
        "x[0] = -0.0",
        "x.resize((2, 1), refcheck=False)",
        "rows[0][1][0] = 5",
        "rows.reverse()",
        "rows.pop()",
        "rows[1].append(rows[1].pop() * 1.0)",
        "table['a'] = table.pop('a')",
        "table['b'][0] = True",
        "table['a'] = 2",
    ],
)
def test_any_change_to_an_argument_of_a_batch_is_seen_and_spoils_no_other_call(change):
    batch = batch_of(np.zeros(2), [(np.zeros(2), np.zeros(2)), [1]], {"a": 1, "b": [1]})
    before, (first, second) = BatchSnapshot(batch), batch.calls
    packed = pack(second)
    exec(change, {"x": first[1][0], "rows": first[1][1], "table": first[2]["last"]})
    assert not before.is_current() and pack(second) == packed
