"""Errors that the command line shows as one line, with exit code 2."""


class LinlabError(Exception):
    """Something that the person running the command can put right."""


class CourseError(LinlabError):
    """A fault in a manifest, reference or test. It is never charged to a student."""
