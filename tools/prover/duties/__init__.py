"""The duties of qkern's own kernels. docs/proofs.md's table is made from their words."""

from typing import Any

from ..duty import duty_of, no_duty
from ..specs import curve25519, poly1305
from . import curves, hashes, macs, streams

__all__ = ["SPECIFICATIONS", "curves", "duty_of", "hashes", "macs", "streams"]

# What a claim may name.
SPECIFICATIONS: dict[str, Any] = vars(poly1305) | vars(curve25519)

no_duty(r"qk_(aes128|ghash|keccak|chacha20poly1305|secretbox)_\w+")
