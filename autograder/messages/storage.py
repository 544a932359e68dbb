"""Stores messages in JSON. A field keeps its English, and `<field>_data` has the data beside it."""

from typing import Any, TypeVar

import msgspec

from autograder.messages.message import Message

_T = TypeVar("_T")
_SUFFIX = "_data"
_MARK = "\0message"
_LEAVES = frozenset((str, bool, int, float, type(None)))


def encode_json(value: object, indent: int = 2) -> bytes:
    """Return a structure that may hold messages as a JSON file."""
    marked = msgspec.to_builtins(value, enc_hook=lambda text: {_MARK: _english_and_data(text)})
    return msgspec.json.format(msgspec.json.encode(_with_data(marked)), indent=indent) + b"\n"


def decode_json(data: bytes, kind: type[_T]) -> _T:
    """Read what `encode_json` wrote. Text that has no data beside it stays plain text."""
    return msgspec.convert(_with_messages(msgspec.json.decode(data)), kind)


def message_data(message: Message) -> dict[str, Any]:
    """Return a message's id and parameters, without any of its words."""
    parameters = msgspec.to_builtins(message.parameters, enc_hook=message_data)
    return {"id": message.id, "parameters": parameters}


def _english_and_data(message: Message) -> list[object]:
    return [str.__str__(message), message_data(message)]


def _is_marked(value: object) -> bool:
    return isinstance(value, dict) and _MARK in value


def _with_data(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_with_data, value))
    if not isinstance(value, dict) or _LEAVES.issuperset(map(type, value.values())):
        return value
    fields = {}
    for key, field in value.items():
        if type(field) in _LEAVES:
            fields[key] = field
        elif _is_marked(field):
            fields[key], fields[key + _SUFFIX] = field[_MARK]
        elif isinstance(field, list | tuple) and any(map(_is_marked, field)):
            pairs = [item[_MARK] if _is_marked(item) else (item, None) for item in field]
            fields[key], fields[key + _SUFFIX] = zip(*pairs, strict=True)
        else:
            fields[key] = _with_data(field)
    return fields


def _with_messages(value: Any) -> Any:
    if not isinstance(value, dict | list):
        return value
    for child in value.values() if isinstance(value, dict) else value:
        _with_messages(child)
    for key in value if isinstance(value, dict) else ():
        if key.endswith(_SUFFIX) and (field := key.removesuffix(_SUFFIX)) in value:
            value[field] = _restored(value[field], value[key])
    return value


def _restored(text: Any, data: Any) -> Any:
    if isinstance(text, list) and isinstance(data, list) and len(text) == len(data):
        return list(map(_restored, text, data))
    if not (isinstance(text, str) and isinstance(data, dict)):
        return text
    try:
        return _from_data(data)
    except (LookupError, TypeError, ValueError, AttributeError):
        return text  # Another version of linlab wrote it, so the stored English must do.


def _from_data(data: Any) -> Any:
    if isinstance(data, dict):
        parameters = {name: _from_data(value) for name, value in data["parameters"].items()}
        return Message(data["id"], **parameters)
    return list(map(_from_data, data)) if isinstance(data, list) else data
