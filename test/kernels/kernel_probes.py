"""A copy of a kernel with a probe before each memory access and at the start of each basic block.

A probe adds its number and the address to a hash, and marks itself as reached. It changes no register or flag, but
like an interrupt it writes below the stack pointer. Unlike an emulator's hooks, probes work for any CPU feature and
cost little enough to run at hundreds of lengths.
"""

import re

from kernel_files import check

_CONDITIONS = ["eq", "ne", "hs", "lo", "cs", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"]
_CONDITION = f"({'|'.join(_CONDITIONS)})?"


class Machine:
    def moves_stack(self, line):
        return re.search(r"^sp\b|\bsp!|\[sp\b[^\]]*\][!,]|%rsp$", line.operands) or re.match(
            "v?(push|pop(?!cnt))", line.mnemonic
        )

    def upper_state(self, line):
        return []

    def with_longer_reach(self, line):
        return line.text


class Arm(Machine):
    SAVED = ("r0", "r1", "r2", "r3", "r12", "lr")
    TRANSFER = re.compile(rf"(?:v?(?:ldr|str)(?:b|h|d|sb|sh)?|v(?:ld|st)[1-4]|pld|pldw){_CONDITION}(?:\.\w+)?")
    MULTIPLE = re.compile(rf"v?(?:ldm|stm)(ia|ib|da|db)?{_CONDITION}")
    ADDRESS = re.compile(r"\[(\w+)(?: ?:\d+)?(?:, *(?:#(-?\w+)|([-+]?)(\w+)(, [^\]]+)?))?\](!?)")

    def ends_block(self, line):
        return re.fullmatch(f"(b|bl|bx|blx){_CONDITION}", line.mnemonic) or re.search(r"^pc\b|pc}", line.operands)

    def stack_pointer(self):
        return self._fetch("r0", "sp")

    def addresses(self, line):
        """For each value that the instruction's timing may depend on, the code that computes it."""
        if multiple := self.MULTIPLE.fullmatch(line.mnemonic):
            base = line.operands.split(",")[0]
            lower = ["sub r0, r0, #4"] * (multiple[1] == "db" and base != "sp!")
            return [self._fetch("r0", base.rstrip("!")) + lower + self._unless(multiple[2])]
        if not (transfer := self.TRANSFER.fullmatch(line.mnemonic)):
            assert "[" not in re.sub(r"d\d+\[\d*\]", "", line.operands), f"an unknown kind of access: {line.text}"
            return [self.stack_pointer()] * bool(re.match("v?(push|pop)", line.mnemonic))
        address = self.ADDRESS.search(re.sub(r"{.*}", "", line.operands))
        assert address, f"an unknown kind of address: {line.text}"
        base, offset, sign, index, shift, writeback = address.groups()
        code = self._fetch("r0", base)
        if offset and not (base == "sp" and writeback):
            code += [f"movw r1, #{abs(int(offset, 0))}", f"{'sub' if offset[0] == '-' else 'add'} r0, r0, r1"]
        if index:
            code += [*self._fetch("r1", index), f"{'sub' if sign == '-' else 'add'} r0, r0, r1{shift or ''}"]
        return [code + self._unless(transfer[1])]

    def probe(self, number, address):
        saved, mark = ", ".join(self.SAVED), f"(probe_marks + {number})"
        marking = [f"movw r1, #:lower16:{mark}", f"movt r1, #:upper16:{mark}"]
        return [f"push {{{saved}}}", *address, *marking, "bl probe", f"pop {{{saved}}}"]

    def _fetch(self, into, register):
        register = {"r13": "sp", "r14": "lr", "ip": "r12"}.get(register, register)
        if register in self.SAVED:
            return [f"ldr {into}, [sp, #{4 * self.SAVED.index(register)}]"]
        return [f"add {into}, sp, #{4 * len(self.SAVED)}" if register == "sp" else f"mov {into}, {register}"]

    def _unless(self, condition):
        return [f"mov{_CONDITIONS[_CONDITIONS.index(condition) ^ 1]} r0, #0"] if condition else []


class Arm64(Machine):
    LOWERED = 64
    ADDRESS = re.compile(r"\[(x\d+|sp)(?:, *([^\]]+))?\](!?)")

    def ends_block(self, line):
        return re.fullmatch(rf"bl?r?|b\.?{_CONDITION}|[ct]bn?z|ret", line.mnemonic)

    def stack_pointer(self):
        return [f"add x0, sp, #{self.LOWERED}"]

    def addresses(self, line):
        if not (address := self.ADDRESS.search(line.operands)):
            assert not line.mnemonic.startswith(("ld", "st", "prf", "dc")), f"an unknown kind of access: {line.text}"
            return []
        base, offset, writeback = address.groups()
        if offset and re.fullmatch(r"#?-?\d\w*", offset):
            moved = [f"mov x1, {offset}", "add x0, x0, x1"] * (base != "sp" or not writeback)
            code = [f"mov x0, {base}", *moved]
        else:
            code = [f"add x0, {base}, {offset or '#0'}"]
        return [code + [f"add x0, x0, #{self.LOWERED}"] * (base == "sp")]

    def probe(self, number, address):
        marking = [f"adrp x1, probe_marks+{number}", f"add x1, x1, :lo12:probe_marks+{number}"]
        enter = [f"stp x0, x1, [sp, #-{self.LOWERED}]!", "str x30, [sp, #16]"]
        return [*enter, *address, *marking, "bl probe", "ldr x30, [sp, #16]", f"ldp x0, x1, [sp], #{self.LOWERED}"]

    def with_longer_reach(self, line):
        """The probes may put the target of a bit test beyond its 32 KiB."""
        if line.mnemonic not in ("tbz", "tbnz"):
            return line.text
        test, _, target = line.operands.rpartition(",")
        return f"{'tbnz' if line.mnemonic == 'tbz' else 'tbz'} {test}, .+8; b {target}"


class Amd64(Machine):
    LOWERED = 128 + 16  # the red zone and two registers

    def ends_block(self, line):
        return line.mnemonic.startswith(("j", "ret", "call"))

    def stack_pointer(self):
        return [f"lea {self.LOWERED}(%rsp), %rax"]

    def addresses(self, line):
        if line.mnemonic.startswith("rep"):
            used = ["rdi", "rcx"] + ["rsi"] * ("movs" in line.operands)
            return [[f"mov %{register}, %rax"] for register in used]
        operand = re.search(r"([^ ,*(]*)\(((?:%\w+)?)(,[^)]*)?\)", line.operands)
        if not operand or line.mnemonic.startswith(("lea", "nop")):
            return [self.stack_pointer()] * line.mnemonic.startswith(("push", "pop"))
        offset = f"{operand[1] or 0}+{self.LOWERED}" if operand[2] == "%rsp" else operand[1]
        found = [[f"lea {offset}({operand[2]}{operand[3] or ''}), %rax"]]  # a gather does not assemble
        if "maskmov" in line.mnemonic:
            mask = line.operands.replace(operand[0], "").split(",")[1]
            found.append([f"vmovmskp{'d' if line.mnemonic.endswith(('q', 'pd')) else 's'} {mask}, %eax"])
        if mask := re.search(r"{(%k\d)}", line.operands):
            ends = [f"movzbl {at}(%rax), %ecx" for at in (0, self._width(line) - 1)]
            found[0] += ["lea {mark}, %rcx", "mov %rcx, trace+32(%rip)", *ends, "movq $0, trace+32(%rip)"]
            found.append([f"kmovq {mask[1]}, %rax"])
        return found

    def _width(self, line):
        """The bytes of memory that a masked instruction spans, or 1 if it has only a part of a vector there."""
        if re.search(r"broadcast|insert|extract|movs[sd]$", line.mnemonic) or "{1to" in line.operands:
            return 1
        vector = max({"x": 16, "y": 32, "z": 64}[letter] for letter in re.findall(r"%([xyz])mm", line.operands))
        resized = re.fullmatch(r"vpmov(?:[sz]x|u?s)?([bwdq])([bwdq])", line.mnemonic)
        return vector >> abs("bwdq".index(resized[1]) - "bwdq".index(resized[2])) if resized else vector

    def probe(self, number, address):
        enter = ["lea -128(%rsp), %rsp", "push %rax", "push %rcx"]
        leave = ["pop %rcx", "pop %rax", "lea 128(%rsp), %rsp"]
        code = [*enter, *address, "lea {mark}, %rcx", "call probe", *leave]
        return [each.replace("{mark}", f"probe_marks+{number}(%rip)") for each in code]

    def upper_state(self, line):
        if line.mnemonic in ("vzeroupper", "vzeroall"):
            return ["movb $0, trace+24(%rip)"]
        return ["movb $1, trace+24(%rip)"] * bool(re.search(r"%[yz]mm(\d|1[0-5])\b", line.operands))


MACHINES = {"amd64": Amd64(), "arm": Arm(), "arm64": Arm64()}


def with_probes(file):
    """The text, and for each probe the instructions from it up to the next."""
    machine = MACHINES[file.target]
    text = file.text.split("\n")
    covered, previous, upper_state = [], None, []
    for line in file.instructions:
        addresses = machine.addresses(line)
        if not previous or machine.ends_block(previous) or any(each.endswith(":") for each in line.follows):
            addresses, upper_state = addresses or [machine.stack_pointer()], []
        elif machine.moves_stack(previous):  # what was just released is overwritten
            addresses = addresses or [machine.stack_pointer()]
        added = []
        for address in addresses:
            added += machine.probe(len(covered), address)
            covered.append([])
        if machine.upper_state(line) not in ([], upper_state):
            upper_state = machine.upper_state(line)
            added += upper_state
        covered[-1].append(line)
        text[line.number - 1] = "".join(f"{each}; " for each in added) + machine.with_longer_reach(line)
        previous = line
    marks = [".bss", ".globl probe_marks, probe_marks_end", f"probe_marks: .zero {len(covered)}", "probe_marks_end:\n"]
    return "\n".join(text + marks), covered


def trace(checker, file, folder):
    """Runs the file's functions with probes. Returns the finished process, and the instructions that never ran."""
    text, covered = with_probes(file)
    probed = folder / file.path.name
    probed.write_text(text)
    done = check(file.target, checker.link(folder, {file: probed}), "traces", *file.functions)

    def place(found):
        return f"at {file}:{next(lines for lines in covered[int(found[1]) :] if lines)[0].number}"

    unreached = [line for n in re.findall(r"^unreached (\d+)\n", done.stdout, re.M) for line in covered[int(n)]]
    done.stdout = re.sub(r"at probe (\d+)", place, re.sub(r"(?m)^unreached \d+\n", "", done.stdout))
    return done, unreached
