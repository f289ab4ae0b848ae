"""How many cores this process may use, which under a scheduler is not all of the machine's."""

import os


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return count or 1
