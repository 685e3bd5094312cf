//! What peer_crates.c calls. AWS-LC and hashtree are C and assembly, which it calls by their own names.
#![allow(clippy::missing_safety_doc)]

extern crate aws_lc_sys;
extern crate hashtree_rs;

use std::slice;

use ed25519_dalek::{Signature, Signer, SigningKey, Verifier, VerifyingKey};

#[no_mangle]
pub extern "C" fn crates_use_avx512() -> bool {
    cfg!(target_feature = "avx512f")
}

#[no_mangle]
pub extern "C" fn dalek_new_key(seed: &[u8; 32]) -> Box<SigningKey> {
    Box::new(SigningKey::from_bytes(seed))
}

#[no_mangle]
pub unsafe extern "C" fn dalek_sign(sig: &mut [u8; 64], m: *const u8, len: usize, key: &SigningKey) {
    *sig = key.sign(slice::from_raw_parts(m, len)).to_bytes();
}

/// Decodes the public key each time, as qk_ed25519_verify does.
#[no_mangle]
pub unsafe extern "C" fn dalek_verify(sig: &[u8; 64], m: *const u8, len: usize, public: &[u8; 32]) -> bool {
    VerifyingKey::from_bytes(public)
        .and_then(|key| key.verify(slice::from_raw_parts(m, len), &Signature::from_bytes(sig)))
        .is_ok()
}

#[no_mangle]
pub extern "C" fn sthash_new_key(seed: &[u8; 32]) -> Box<sthash::Hasher> {
    Box::new(sthash::Hasher::new(sthash::Key::from_seed(seed, None), None))
}

#[no_mangle]
pub unsafe extern "C" fn sthash_hash(out: &mut [u8; 32], m: *const u8, len: usize, key: &sthash::Hasher) {
    out.copy_from_slice(&key.hash(slice::from_raw_parts(m, len)));
}
