"""Run a command in a throwaway root folder. Its mounts are this process's own, and read-only."""

import ctypes
import json
import os
import sys

import pyseccomp as seccomp

NEW_NAMESPACE, READ_ONLY, REMOUNT, BIND, RECURSIVE, PRIVATE = 0x20000, 1, 32, 4096, 16384, 1 << 18
libc = ctypes.CDLL(None, use_errno=True)


def checked(status):
    if status:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def mount(source, target, flags):
    checked(libc.mount(source.encode(), target.encode(), None, ctypes.c_ulong(flags), None))


def enter(root, mounts, faked, user, umask, folder, environment, command):
    checked(libc.unshare(NEW_NAMESPACE))
    mount("none", "/", RECURSIVE | PRIVATE)
    for source, target in mounts:
        mount(source, root + target, BIND | RECURSIVE)
        mount("none", root + target, BIND | REMOUNT | READ_ONLY)
    if faked:
        rules = seccomp.SyscallFilter(seccomp.ALLOW)
        for call, error, *first_argument in faked:
            conditions = [seccomp.Arg(0, seccomp.EQ, value) for value in first_argument]
            rules.add_rule(seccomp.ERRNO(error), call, *conditions)
        rules.load()
    os.chroot(root)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    os.umask(umask)
    os.chdir(folder)
    os.execvpe(command[0], command, environment)


enter(**json.loads(sys.argv[1]))
