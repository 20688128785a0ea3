//! Reading, writing and importing `.psi` files. `motes` tests how the imported effects run.

mod bytes;
mod effect;

/// A 128-byte file in which the float at each offset is that offset.
fn numbered() -> Vec<u8> {
    let mut bytes: Vec<u8> = (0..32)
        .flat_map(|word| (word as f32 * 4.0).to_le_bytes())
        .collect();
    bytes[..8].copy_from_slice(&[21, 0, 0xba, 0, 44, 1, 0, 0]);
    bytes[28..32].copy_from_slice(&[7, 0xcd, 0xcd, 0xcd]);
    bytes
}

/// The same from a 64-bit editor.
fn numbered_wide() -> Vec<u8> {
    [
        &[0x20, 0x8d, 0x70, 2, 0xff, 0x7f, 0, 0],
        &numbered()[4..],
        &[1, 2, 3, 4],
    ]
    .concat()
}

/// One of each of PopCap's records, then an unknown one.
fn with_records() -> Vec<u8> {
    let records: [&[u8]; _] = [
        &[0, 1],
        &[1, 0, 0, 0x80, 0x3f, 0, 0, 0, 0x40],
        b"\x02\x04\0\0\0star",
        b"\x03\x01\0\0\0abcdefgh",
        &[4, 0, 0, 0, 0],
        &[5, 0, 0, 0x40, 0x40, 0xff, 0xff, 0xff, 0xff],
        &[9, 0, 1],
    ];
    [numbered(), records.concat()].concat()
}
