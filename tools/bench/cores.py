"""The cores that the benchmark models, and what it takes to build for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Arch:
    name: str
    machine: str  # as uname gives it
    emulator: str
    peers: tuple[str, ...]  # those that are modelled


@dataclass(frozen=True)
class Core:
    name: str  # as tools/cycles has it
    title: str
    arch: Arch
    features: frozenset[str]  # as contracts name them
    remark: str = ""

    @property
    def short(self) -> str:
        return self.name.upper()


ARM = Arch("arm", "armv7l", "qemu-arm", ("openssl",))
ARM64 = Arch("arm64", "aarch64", "qemu-aarch64", ("openssl", "libsodium", "libgcrypt"))
_PLAIN, _WITHOUT = frozenset({"neon"}), " without the crypto extensions"

CORES = {
    core.name: core
    for core in (
        Core("a8", "Cortex-A8", ARM, _PLAIN),
        Core("a53", "Cortex-A53", ARM64, _PLAIN, _WITHOUT),
        Core("a72", "Cortex-A72", ARM64, _PLAIN, _WITHOUT),
        Core("n1", "Neoverse N1", ARM64, _PLAIN | {"aes", "pmull", "sha2"}),
    )
}


def cores_of(arch: str) -> list[Core]:
    return [core for core in CORES.values() if core.arch.name == arch]
