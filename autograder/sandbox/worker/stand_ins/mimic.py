"""Gives the reference's answer in the form that the student's own function would have given it.

A caller may count on a named tuple, or on an option of the student's such as `last_only=True`.
"""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np


def mimicked(
    own: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    specified: list[Any],
    reference: Callable[..., Any],
) -> Any:
    """Answer a call of `own`. `specified` holds those of its arguments that the handout names."""
    for_plain = list(map(_copied, specified))
    own_args = [_copied(value) if _is_generator(value) else value for value in args]
    own_kwargs = {
        key: _copied(value) if _is_generator(value) else value for key, value in kwargs.items()
    }
    right = reference(*specified)
    try:
        plain, full = own(*for_plain), own(*own_args, **own_kwargs)
        result = _in_the_form_of(full, plain, right)
        if isinstance(full, np.ndarray) and any(full is value for value in specified):
            full[...] = result  # The student's function works in place.
            return full
    except Exception:
        return right
    return result


def _in_the_form_of(full: Any, plain: Any, right: Any) -> Any:
    """Do to `right` what the student's options did to `plain` to make `full`."""
    if isinstance(full, tuple):
        if isinstance(plain, tuple) and len(plain) <= len(full):
            pairs = zip(full, plain, right, strict=False)
            items = [*(_in_the_form_of(*parts) for parts in pairs), *full[len(plain) :]]
        else:
            items = [right if _are_same(item, plain) else item for item in full]
        return getattr(full, "_make", tuple)(items)
    if not _are_same(full, plain):
        return right[-1] if np.ndim(plain) and _are_same(full, plain[-1]) else full
    if isinstance(full, np.ndarray) and full.dtype != np.asarray(plain).dtype:
        return np.asarray(right, full.dtype)
    return right.tolist() if isinstance(full, list) and isinstance(right, np.ndarray) else right


def _are_same(first: Any, second: Any) -> bool:
    try:
        return np.array_equal(first, second, equal_nan=True)
    except (TypeError, ValueError):
        return False


def _is_generator(value: object) -> bool:
    return isinstance(value, np.random.Generator)


def _copied(value: Any) -> Any:
    return copy.deepcopy(value) if isinstance(value, np.ndarray | np.random.Generator) else value
