# SPDX-License-Identifier: MIT
# usage: ctypes_test.py LIBRARY
# Binds the C interface from another language, with nothing but its header to go by.
# It counts page faults, which need no PMU.
import ctypes as c
import errno
import json
import mmap
import sys
import unittest

library = c.CDLL(sys.argv.pop(1))
library.chainpmu_error.restype = c.c_char_p


class Options(c.Structure):
    _fields_ = [("target", c.c_int32), ("id", c.c_int32), ("flags", c.c_uint32),
                ("reserved", c.c_uint32 * 5)]


class Count(c.Structure):
    _fields_ = [(name, c.c_uint64) for name in ("value", "enabled_ns", "running_ns", "has_value")]


def open_with(function, name, options=None):
    handle = c.c_void_p(1)
    names = (c.c_char_p * 1)(name)
    return function(c.byref(handle), names, c.c_size_t(1), options), handle


def touch(pages):
    with mmap.mmap(-1, pages * mmap.PAGESIZE) as memory:
        memory.madvise(mmap.MADV_NOHUGEPAGE)
        for page in range(pages):
            memory[page * mmap.PAGESIZE] = 1


class Errors(unittest.TestCase):
    def test_a_wrong_name_has_a_code_and_a_message(self):
        code, handle = open_with(library.chainpmu_open, b"cycles:Z")
        self.assertIn(code, (errno.ENOENT, errno.EINVAL))
        self.assertIsNone(handle.value)
        self.assertIn(b"cycles:Z", library.chainpmu_error())

    def test_an_unknown_option_is_refused(self):
        code, _ = open_with(library.chainpmu_open, b"cycles", c.byref(Options(flags=1 << 31)))
        self.assertEqual(code, errno.EINVAL)
        self.assertIn(b"upgrade", library.chainpmu_error())

    def test_null_is_refused(self):
        self.assertEqual(library.chainpmu_start(None), errno.EINVAL)
        self.assertIn(b"'set' is null", library.chainpmu_error())


class Counting(unittest.TestCase):
    def test_a_set(self):
        code, events = open_with(library.chainpmu_open, b"page-faults")
        self.assertEqual(code, 0, library.chainpmu_error())
        count = Count()
        self.assertEqual(library.chainpmu_start(events), 0)
        touch(1000)
        self.assertEqual(library.chainpmu_read(events, c.byref(count), c.c_size_t(1)), 0)
        library.chainpmu_close(events)
        self.assertIn(count.value, range(1000, 1100))
        self.assertEqual((count.has_value, count.running_ns), (1, count.enabled_ns))

    def test_a_region(self):
        code, profile = open_with(library.chainpmu_profile_open, b"page-faults")
        self.assertEqual(code, 0, library.chainpmu_error())
        region, text = c.c_void_p(), c.c_char_p()
        self.assertEqual(library.chainpmu_region_enter(profile, b"touch", c.byref(region)), 0)
        touch(500)
        library.chainpmu_region_leave(c.byref(region))
        self.assertEqual(library.chainpmu_profile_report(profile, 1, c.byref(text)), 0)
        library.chainpmu_profile_close(profile)
        (touched,) = json.loads(text.value)["regions"]
        c.CDLL(None).free(text)
        self.assertEqual(touched["path"], ["touch"])
        self.assertIn(touched["events"][0]["total"], range(500, 600))


unittest.main()
