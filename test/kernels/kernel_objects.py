"""What a .s file must be like as a file. Each function raises AssertionError if it is not."""

import re
import shutil
from io import BytesIO

from elftools.elf.constants import P_FLAGS, SH_FLAGS
from elftools.elf.elffile import ELFFile
from kernel_files import tool
from support import TARGETS, need, succeed

# endbr64; bti c, or paciasp
LANDING_PADS = {"amd64": ["f30f1efa"], "arm": [""], "arm64": ["5f2403d5", "3f2303d5"]}
PROTECTION = {"amd64": ["-z", "cet-report=error"], "arm": [], "arm64": ["-z", "force-bti"]}
SIGN, AUTHENTICATE = r"hint #?25|paciasp", r"hint #?29|autiasp"


def read_elf(path):
    return ELFFile(BytesIO(path.read_bytes()))


def loaded_sections(path):
    sections = read_elf(path).iter_sections()
    return {each.name: each.data() for each in sections if each["sh_flags"] & SH_FLAGS.SHF_ALLOC and each["sh_size"]}


def disassembly(library, target):
    """Without padding. Assemblers may choose encodings of different lengths, so a jump names its target by number."""
    numbers, kept = {}, []
    listing = succeed(tool(target, "objdump"), "-dz", "--no-show-raw-insn", "--section=.text", library)
    for address, text in re.findall(r"^ *(\w+):\t([^@;\n]*)", listing, re.M):
        numbers[address] = len(kept)
        if not re.search(r"\bnop|xchg +%ax,%ax|0xe320f000|\.word\t0x0+$|udf\t#0$|andeq\tr0, r0, r0", text):
            kept.append(re.sub(r"-?0x\w+(\(%rip\))| +# .*|\s*//.*", r"\1", text))
    return [re.sub(r"(\w+) <.*>", lambda found: str(numbers.get(found[1])), text) for text in kept]


def assemble(file, folder):
    """With no options but those that make warnings errors. Returns the objects of GNU as and of clang."""
    need("clang")
    renamed = shutil.copy(file.path, folder / "renamed.S")
    gnu, clang = folder / "gnu.o", folder / "clang.o"
    compile_by_clang = ["clang", f"--target={TARGETS[file.target].triple}", "-Werror", "-Wa,--fatal-warnings", "-c"]
    succeed(tool(file.target, "as"), "--fatal-warnings", file.path, "-o", gnu)
    succeed(*compile_by_clang, file.path, "-o", clang)
    for plain, command in ((gnu, [tool(file.target, "gcc"), "-Werror", "-c"]), (clang, compile_by_clang)):
        succeed(*command, renamed, "-o", folder / "renamed.o")
        assert loaded_sections(folder / "renamed.o") == loaded_sections(plain), "the preprocessor changes the file"
    return gnu, clang


def link_alone(file, object_path):
    library = object_path.with_suffix(".so")
    options = ["-z", "text", "-z", "defs", *PROTECTION[file.target]]
    succeed(tool(file.target, "ld"), "-shared", "--fatal-warnings", *options, object_path, "-o", library)
    stacks = [segment["p_flags"] for segment in read_elf(library).iter_segments("PT_GNU_STACK")]
    assert stacks == [P_FLAGS.PF_R | P_FLAGS.PF_W], "the stack would be executable"
    return library


def compare(file, libraries):
    tables, other_tables = (loaded_sections(library).get(".rodata") for library in libraries)
    assert tables == other_tables, "the assemblers disagree on the tables"
    listing, other = (disassembly(library, file.target) for library in libraries)
    differences = [pair for pair in zip(listing, other, strict=False) if pair[0] != pair[1]]
    assert len(listing) == len(other) and not differences, f"the assemblers disagree: {differences[:5]}"
    # The probes and the debugger work from the text, so it must show all the code.
    count = sum(not text.startswith(".") for text in listing)
    assert count == sum(line.mnemonic != "nop" for line in file.instructions), "a line is not one instruction"


def inspect(file, object_path):
    elf = read_elf(object_path)
    writable = [each.name for each in elf.iter_sections() if each["sh_flags"] & SH_FLAGS.SHF_WRITE and each["sh_size"]]
    assert not writable, "the file has writable data"
    symbols = {
        symbol.name: symbol
        for symbol in elf.get_section_by_name(".symtab").iter_symbols()
        if symbol["st_info"]["bind"] != "STB_LOCAL"
    }
    assert set(symbols) == set(file.functions), "the exported names are not the documented ones"
    for name, symbol in symbols.items():
        assert symbol["st_info"]["type"] == "STT_FUNC" and symbol["st_size"], f"{name} lacks its type or size"
        pads = tuple(map(bytes.fromhex, LANDING_PADS[file.target]))
        code = elf.get_section(symbol["st_shndx"]).data()
        assert code.startswith(pads, symbol["st_value"]), f"{name} lacks its landing pad"
    if file.target == "arm64":
        marks = [symbol for symbol in elf.get_section_by_name(".symtab").iter_symbols() if symbol.name[:2] == "$d"]
        assert all(".text" not in elf.get_section(each["st_shndx"]).name for each in marks), "data lies among the code"
        note = loaded_sections(object_path).get(".note.gnu.property", b"")
        assert note[16:20] == bytes.fromhex("000000c0") and note[24] & 3 == 3, "no note announces BTI and PAC"


def inspect_arm64_text(file):
    """What Apple, Windows and Android ask for, and a run on Linux would not show."""
    signed = False
    for line, following in zip(file.instructions, [*file.instructions[1:], None], strict=True):
        code, place = f"{line.mnemonic} {line.operands}".strip(), f"{file}:{line.number}"
        assert not re.search(r"\b[xw]18\b", line.operands), f"{place} uses x18"
        signed &= ".cfi_startproc" not in line.follows
        if re.fullmatch(f"{SIGN}|{AUTHENTICATE}", code):
            signed |= bool(re.fullmatch(SIGN, code))
            assert ".cfi_negate_ra_state" in following.follows, f"{place} does not tell the unwinder of the signature"
        assert signed or not re.match(r"stp x29, *(x30|lr)\b", code), f"{place} saves an unsigned return address"


def check_file(file, folder):
    if file.target == "arm64":
        inspect_arm64_text(file)
    objects = assemble(file, folder)
    for object_path in objects:
        inspect(file, object_path)
    compare(file, [link_alone(file, object_path) for object_path in objects])
