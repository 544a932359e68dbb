"""The students' side: `check`, `hint` and `list`, in a terminal and in a notebook."""
