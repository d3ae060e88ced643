# SPDX-License-Identifier: MIT
"""usage: beside_perf.py READELF ROOT <CONSOLE

Compares the ten hottest functions, and their callers, in what beside_perf.sh has printed. perf has
no names for stripped code, so its addresses are grouped here by what readelf says of .eh_frame.
"""

import bisect
import collections
import functools
import math
import pathlib
import re
import subprocess
import sys

# The events of each function, by its caller.
Profile = dict[str, collections.Counter[str]]

# At the rate of beside_perf.sh, where a cycle is a nanosecond.
EVENTS_PER_SAMPLE = 500_000


@functools.cache
def read_elf(name: str, option: str) -> str:
    files = list(pathlib.Path(sys.argv[2]).glob(f"*/{name}"))
    return subprocess.check_output([sys.argv[1], "-W", option, files[0]], text=True) if files else ""


@functools.cache
def function_starts(name: str) -> list[int]:
    return sorted(int(start, 16) for start in re.findall(r" pc=(\w+)\.\.", read_elf(name, "-wf")))


@functools.cache
def symbol_addresses(name: str) -> dict[str, int]:
    found = re.findall(r": (\w+) +\w+ FUNC +\w+ +\w+ +\d+ (\w+)", read_elf(name, "--dyn-syms"))
    return {symbol: int(address, 16) for address, symbol in found}


def name_of_perfs(symbol: str, place: str, ours: set[str]) -> str:
    name, _, address = place.strip("()").rsplit("/", 1)[-1].partition("+0x")
    if symbol == "[unknown]" and address:
        starts = [0] + function_starts(name)
        return f"{name}+{starts[bisect.bisect(starts, int(address, 16)) - 1]:#x}"
    # Of a function's aliases, the two tools may choose different ones.
    symbol = symbol if symbol.endswith("@plt") else symbol.split("@")[0]
    addresses = symbol_addresses(name)
    aliases = (each for each in ours if symbol in addresses and addresses.get(each) == addresses[symbol])
    return next(aliases, symbol)


def read_profiles(lines: list[list[str]]) -> tuple[Profile, Profile]:
    ours: Profile = collections.defaultdict(collections.Counter)
    perfs: Profile = collections.defaultdict(collections.Counter)
    for weight, function, caller in (line[2:] for line in lines if line[0] == "ours"):
        ours[function][caller] += int(weight)
    names = set(ours).union(*ours.values())
    for weight, *frames in (line[2:] for line in lines if line[0] == "perfs"):
        function, caller = (name_of_perfs(*frames[at : at + 2], names) for at in (1, 4))
        perfs[function][caller] += int(weight)
    return ours, perfs


def agree(one: int, other: int) -> bool:
    """Within four standard deviations of sampling."""
    return abs(one - other) <= 4 * math.sqrt((one + other) * EVENTS_PER_SAMPLE)


def compare(ours: Profile, perfs: Profile) -> bool:
    totals = [sum(callers.total() for callers in side.values()) for side in (ours, perfs)]
    hottest = [sorted(side, key=lambda name: -side[name].total())[:10] for side in (ours, perfs)]
    print(f"{len(set(hottest[0]) & set(hottest[1]))} of the top ten are the same\n  ours  perf")

    all_agree = True
    for name in dict.fromkeys(hottest[0] + hottest[1]):
        sides = ours[name], perfs[name]
        shares = " ".join(f"{100 * side.total() / total:5.1f}" for side, total in zip(sides, totals))
        callers = dict.fromkeys(side.most_common(1)[0][0] if side else "none" for side in sides)
        is_same = all(agree(sides[0][each], sides[1][each]) for each in sides[0] + sides[1])
        print(f" {shares}  {name}, from {' or, for perf, '.join(callers)}{'' if is_same else '  DIFFERS'}")
        all_agree &= is_same
    return all_agree


def main() -> int:
    lines = [line.split() for line in sys.stdin if line.startswith(("ours ", "perfs ", "screen "))]
    results = []
    for program in dict.fromkeys(line[1] for line in lines):
        own = [line for line in lines if line[1] == program]
        print("", *(" ".join(line[2:]) for line in own if line[0] == "screen" and "cut" in line), sep="\n")
        print(f"{program}: ", end="")
        results.append(compare(*read_profiles(own)))
    return 0 if results == [True] * 3 else 1


sys.exit(main())
