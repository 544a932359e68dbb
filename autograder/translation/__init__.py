"""The translators' tools: they extract English texts, and update, check and compile catalogues."""
