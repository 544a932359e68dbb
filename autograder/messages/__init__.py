"""What linlab says to people, kept as data until it is shown."""

from autograder.messages.current import in_language, language_code, language_tag, translate
from autograder.messages.message import Message, has_id

__all__ = ["Message", "has_id", "in_language", "language_code", "language_tag", "translate"]
