"""Confines a worker on Linux, with Landlock, seccomp and rlimits.

Landlock guards files and signals, and seccomp guards system calls. This is the only module that
knows either binding.
"""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import landlockpy
import numpy
import pyseccomp as seccomp
from landlockpy import AccessFS, Ruleset, Scope

from autograder.sandbox.protocol import NO_LANDLOCK

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.MAKE_REG | AccessFS.REMOVE_FILE
_SCRATCH = _READ | _WRITE | AccessFS.MAKE_DIR | AccessFS.REMOVE_DIR
_MAX_FILE_BYTES = 256 * 2**20
_MAX_OPEN_FILES = 128

_ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd unlink unlinkat rmdir rename renameat renameat2
    mmap munmap mremap mprotect madvise brk mbind msync
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack restart_syscall
    futex set_robust_list rseq sched_yield sched_getaffinity getcpu exit exit_group
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 pause alarm setitimer getitimer getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid getrlimit
""".split()  # noqa: SIM905
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 1, 4, 22, 2
_PR_SET_NO_NEW_PRIVS = 38


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class WorkerRules:
    """Rules that the fork server prepares once for a scratch folder, and that its children enter.

    With a `user` to become, files' permissions can stand in for Landlock.
    """

    def __init__(self, scratch: Path, user: int | None = None) -> None:
        abi = _landlock_abi()
        if not abi and user is None:
            raise OSError(NO_LANDLOCK)
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._user = user
        self._ruleset = _file_rules(scratch) if abi else None
        self._filter = None
        if user is None or self._has_seccomp():
            # Unless Landlock keeps a worker's signals to itself, it may send none.
            is_scoped = self._ruleset is not None and Scope.SIGNAL in self._ruleset.scoped
            instructions = _call_filter(scratch, may_signal=is_scoped)
            self._filter = _FilterProgram(len(instructions) // 8, instructions)
        if user is not None:
            # The user gets access through its group, since an owner could rename the folder.
            os.chown(scratch, -1, user)
            scratch.chmod(0o770)
        used = {f"user {user}": user, f"Landlock ABI {abi}": abi, "seccomp": self._filter}
        self.mechanisms = ", ".join([*filter(used.get, used), "rlimits"])

    def enter(self, memory_mib: int) -> None:
        """Confine this process for good. It must not have started a thread."""
        # Each page that a new worker touches must be copied, and `pathlib` touches many.
        with open("/proc/self/statm", "rb", buffering=0) as sizes:
            in_use = int(sizes.read().split()[0]) * resource.getpagesize()
        for name, wanted in (
            (resource.RLIMIT_AS, in_use + memory_mib * 2**20),
            (resource.RLIMIT_FSIZE, _MAX_FILE_BYTES),
            (resource.RLIMIT_NOFILE, _MAX_OPEN_FILES),
            # Of all limits, only 1 also stops a core dump that is piped to a handler.
            (resource.RLIMIT_CORE, 1),
        ):
            ceiling = resource.getrlimit(name)[1]
            limit = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
            resource.setrlimit(name, (limit, limit))
        # If the machine runs short, the kernel ends a worker first.
        with suppress(OSError), open("/proc/self/oom_score_adj", "wb", buffering=0) as score:
            score.write(b"1000")
        if self._user is not None:  # This comes first, since it undoes the next two settings.
            os.setgroups([])
            os.setgid(self._user)
            os.setuid(self._user)
        # The watchdog can list the open files only of a dumpable process. Without Landlock,
        # another worker could read such a process's memory.
        may_be_seen = self._ruleset is not None and resource.getrlimit(resource.RLIMIT_CORE)[0] == 1
        self._prctl(_PR_SET_DUMPABLE, may_be_seen)
        self._prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        self._prctl(_PR_SET_NO_NEW_PRIVS, 1)
        if self._ruleset is not None:
            self._ruleset.restrict()
        self.close()
        if self._filter is None:  # Only this limit would stop a fork. It stops threads too.
            resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))
        else:
            self._prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(self._filter))

    def close(self) -> None:
        """Give up this process's handle on the rules, through which it could widen them."""
        if self._ruleset is not None:
            self._ruleset.close()

    def _has_seccomp(self) -> bool:
        """Say whether the kernel takes filters. One that does objects only to the null address."""
        with suppress(OSError):
            self._prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, 0)
        return ctypes.get_errno() == errno.EFAULT

    def _prctl(self, option: int, first: int, second: int = 0) -> None:
        if self._libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))):
            raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


def _landlock_abi() -> int:
    """Return Landlock's ABI version, or 0 if there is none or a container refuses its calls."""
    with suppress(OSError):
        return landlockpy.abi_version()
    return 0


def _empty_ruleset() -> Ruleset:
    """Return a ruleset that denies all that this kernel can deny."""
    try:
        return Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    except OSError as error:
        if error.errno != errno.EINVAL:
            raise
    # Some RHEL 9 kernels report ABI 6, and lack its signal scope.
    return Ruleset(scoped=Scope.ABSTRACT_UNIX_SOCKET)


def _file_rules(scratch: Path) -> Ruleset:
    ruleset = _empty_ruleset()
    ruleset.allow_path(scratch, _SCRATCH)
    ruleset.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
    ruleset.allow_path(sysconfig.get_path("stdlib"), AccessFS.READ_DIR)
    for path in _readable_paths():
        if path.exists():
            ruleset.allow_path(path, _READ if path.is_dir() else AccessFS.READ_FILE)
    return ruleset


def _readable_paths() -> Iterator[Path]:
    """Yield the paths that a worker may read.

    They are listed one by one, because installed packages, the course among them, may lie between
    them.
    """
    for entry in Path(sysconfig.get_path("stdlib")).iterdir():
        if entry.name not in ("site-packages", "dist-packages"):
            yield entry
    yield Path(numpy.__file__).parent
    yield from map(Path, ("/dev/urandom", "/etc/ld.so.cache", "/etc/localtime"))
    # The standard library's extension modules load shared libraries on first import.
    mappings = (line.split(None, 5) for line in Path("/proc/self/maps").read_bytes().splitlines())
    loaded = map(Path, {os.fsdecode(fields[5]) for fields in mappings if len(fields) == 6})
    for folder in {library.parent for library in loaded if library.match("lib*.so*")}:
        # Most libraries have several names, and each rule costs every worker time.
        files = filter(Path.is_file, folder.glob("lib*.so*"))
        yield from {_identity(path.stat()): path for path in files}.values()


def _identity(file: os.stat_result) -> tuple[int, int]:
    return file.st_dev, file.st_ino


def _call_filter(scratch: Path, *, may_signal: bool) -> bytes:
    """Return a seccomp allow-list. Any other call fails with EPERM, for root as for anyone."""
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    # The kernel runs a new filter on every call number, which is quicker if it is a binary tree.
    with suppress(OSError):  # libseccomp has this only from version 2.5.
        calls.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        # An older libseccomp does not know the newest calls. They stay refused.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            calls.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _ALLOWED_CALLS:
        allow(name)
    if may_signal:
        allow("kill")
        allow("tgkill")
    # Before its third ABI, Landlock lets O_RDONLY | O_TRUNC empty any readable file.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    # A folder that its owner may not enter could be neither measured nor emptied.
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        allow(name, seccomp.Arg(mode, seccomp.MASKED_EQ, 0o700, 0o700))
    for command in (fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # These answers make libc and Python fall back to calls that are allowed.
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    calls.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")
    # The default folder may be a running worker's, and this one is not yet in use.
    with tempfile.TemporaryFile(dir=scratch) as exported:
        calls.export_bpf(exported)
        exported.seek(0)
        return exported.read()
