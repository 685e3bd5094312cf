"""A copy of a kernel with a probe before each memory access and at the start of each basic block.

A probe adds its number and the address to a hash, and marks itself as reached. It changes no register or flag, but
like an interrupt it writes below the stack pointer. Unlike an emulator's hooks, probes work for any CPU feature and
cost little enough to run at hundreds of lengths.
"""

import re

from kernel_files import emulator
from support import run

_CONDITIONS = ["eq", "ne", "hs", "lo", "cs", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"]
_CONDITION = f"({'|'.join(_CONDITIONS)})?"


class Arm:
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

    def ymm_state(self, line):
        return []

    def _fetch(self, into, register):
        register = {"r13": "sp", "r14": "lr", "ip": "r12"}.get(register, register)
        if register in self.SAVED:
            return [f"ldr {into}, [sp, #{4 * self.SAVED.index(register)}]"]
        return [f"add {into}, sp, #{4 * len(self.SAVED)}" if register == "sp" else f"mov {into}, {register}"]

    def _unless(self, condition):
        return [f"mov{_CONDITIONS[_CONDITIONS.index(condition) ^ 1]} r0, #0"] if condition else []


class Amd64:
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
        return found

    def probe(self, number, address):
        enter = ["lea -128(%rsp), %rsp", "push %rax", "push %rcx"]
        leave = ["pop %rcx", "pop %rax", "lea 128(%rsp), %rsp"]
        return [*enter, *address, f"lea probe_marks+{number}(%rip), %rcx", "call probe", *leave]

    def ymm_state(self, line):
        if line.mnemonic in ("vzeroupper", "vzeroall"):
            return ["movb $0, trace+24(%rip)"]
        return ["movb $1, trace+24(%rip)"] * ("%ymm" in line.operands)


def with_probes(file):
    """The text, and for each probe the instructions from it up to the next."""
    machine = {"arm": Arm, "amd64": Amd64}[file.target]()
    text = file.text.split("\n")
    covered, previous, ymm_state = [], None, []
    for line in file.instructions:
        addresses = machine.addresses(line)
        if not previous or machine.ends_block(previous) or any(each.endswith(":") for each in line.follows):
            addresses, ymm_state = addresses or [machine.stack_pointer()], []
        elif re.search(r"^sp,|%rsp$", previous.operands):  # what was just released is overwritten
            addresses = addresses or [machine.stack_pointer()]
        added = []
        for address in addresses:
            added += machine.probe(len(covered), address)
            covered.append([])
        if machine.ymm_state(line) not in ([], ymm_state):
            ymm_state = machine.ymm_state(line)
            added += ymm_state
        covered[-1].append(line)
        text[line.number - 1] = "".join(f"{each}; " for each in added) + text[line.number - 1]
        previous = line
    marks = [".bss", ".globl probe_marks, probe_marks_end", f"probe_marks: .zero {len(covered)}", "probe_marks_end:\n"]
    return "\n".join(text + marks), covered


def trace(checker, file, folder):
    """Runs the file's functions with probes. Returns the finished process, and the instructions that never ran."""
    text, covered = with_probes(file)
    probed = folder / file.path.name
    probed.write_text(text)
    done = run(*emulator(file.target), checker.link(folder, {file: probed}), "traces", *file.functions)

    def place(found):
        return f"at {file}:{next(lines for lines in covered[int(found[1]) :] if lines)[0].number}"

    unreached = [line for n in re.findall(r"^unreached (\d+)\n", done.stdout, re.M) for line in covered[int(n)]]
    done.stdout = re.sub(r"at probe (\d+)", place, re.sub(r"(?m)^unreached \d+\n", "", done.stdout))
    return done, unreached
