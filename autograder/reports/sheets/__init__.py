"""Shows a problem set: as Markdown for a notebook, as a page to print, and in a terminal."""
