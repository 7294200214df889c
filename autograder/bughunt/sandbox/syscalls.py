"""The seccomp filter: the system calls that computing needs, and no others."""

import errno
import fcntl
import mmap
import os
import tempfile
import termios

import pyseccomp as seccomp

# Absent on purpose: sockets, signals, processes and threads, and any change to a file's mode,
# owner or times, which Landlock does not cover.
_ALWAYS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 recvfrom sendto
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir
    munmap mremap mprotect brk futex sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 pause alarm setitimer getitimer
    getpid gettid getppid getuid geteuid getgid getegid getrlimit uname sysinfo getrandom
    exit exit_group
"""
_WITH_LANDLOCK = "unlink unlinkat rename renameat renameat2 ftruncate fsync fdatasync"
_OPEN_FLAGS = {"open": 1, "openat": 2}
_MADV_HWPOISON = 100


def program(may_write: bool) -> bytes:
    """The compiled filter. Without Landlock to say where, nothing may be written at all."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in (_ALWAYS + _WITH_LANDLOCK * may_write).split():
        allow(name)
    for name, flags in _OPEN_FLAGS.items():
        # Early Landlock lets O_TRUNC empty any file that may be opened for reading.
        allow(
            name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE | os.O_TRUNC | os.O_CREAT, 0)
        )
        for mode in (os.O_WRONLY, os.O_RDWR) * may_write:
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    # Shared anonymous memory stays allocated when most of it is unmapped, which evades the limit.
    for flag in (mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
        allow("mmap", seccomp.Arg(3, seccomp.MASKED_EQ, flag, 0))
    # From here up, advice lets root take pages away from other processes.
    allow("madvise", seccomp.Arg(2, seccomp.LT, _MADV_HWPOISON))
    # Other fcntl commands can have the kernel signal a process, or lock a file against us.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for request in (termios.FIOCLEX, termios.TCGETS):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
