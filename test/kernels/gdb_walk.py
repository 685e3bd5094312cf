"""Runs inside gdb, for kernel_unwinding.py. Stops once at each address in stop0, stop1, ... and prints the frames."""

import json

import gdb

DEEPEST = 30


def frames():
    names, frame = [], gdb.newest_frame()
    try:
        while frame and len(names) < DEEPEST:
            names.append(frame.name() or "?")
            frame = frame.older()
    except gdb.error as error:
        names.append(str(error))
    return names


gdb.execute("set breakpoint always-inserted on")
gdb.execute("set trust-readonly-sections on")
waiting = {}
for stop in range(int(gdb.convenience_variable("stops"))):
    address = int(gdb.parse_and_eval(f"*(unsigned long *)&stop{stop}"))
    waiting[address] = stop, gdb.Breakpoint(f"*{address}", internal=True)
    waiting[address][1].silent = True

while waiting:
    gdb.execute("continue", to_string=True)
    if not gdb.selected_inferior().pid:
        break
    if reached := waiting.pop(gdb.newest_frame().pc(), None):
        reached[1].delete()
        print("walk", json.dumps([reached[0], frames()]))
print("walked all")
