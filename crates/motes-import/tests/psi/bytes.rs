use motes_import::psi::{Blend, Error, Psi, Record};

use crate::{numbered, numbered_wide, with_records};

fn message(bytes: &[u8]) -> String {
    Psi::from_bytes(bytes).unwrap_err().to_string()
}

#[test]
fn each_field_is_read_from_its_offset_in_both_layouts() {
    for (bytes, frame, blend) in [
        (numbered(), 21, Blend::Alpha),
        (numbered_wide(), 0, Blend::Add),
    ] {
        let p = Psi::from_bytes(&bytes).unwrap();
        assert_eq!(
            (p.frame, p.blend, p.emission, p.relative),
            (frame, blend, 300, true)
        );
        let floats: [&[f32]; _] = [
            &[p.emission_time],
            &p.life,
            &[p.direction, p.spread, 28.0],
            &p.speed,
            &p.gravity,
            &p.radial,
            &p.tangential,
            &[p.size_start, p.size_end, p.size_variation],
            &[p.spin_start, p.spin_end, p.spin_variation],
            &p.color_start,
            &p.color_end,
            &[p.color_variation, p.alpha_variation],
        ];
        assert_eq!(
            floats.concat(),
            Vec::from_iter((2..32).map(|word| word as f32 * 4.0))
        );
        assert_eq!(p.records, []);
    }
}

#[test]
fn popcap_records_are_read() {
    let expected = [
        Record::Additive(1),
        Record::Position([1.0, 2.0]),
        Record::Texture(b"star".to_vec()),
        Record::ClipPolygon(vec![*b"abcdefgh"]),
        Record::WayPoints(vec![]),
        Record::Playback {
            seconds: 3.0,
            mode: -1,
        },
        Record::Unknown(vec![9, 0, 1]),
    ];
    assert_eq!(Psi::from_bytes(&with_records()).unwrap().records, expected);
}

#[test]
fn eight_bytes_of_records_are_told_from_a_wide_file() {
    let psi = Psi::from_bytes(&[&numbered()[..], b"\x02\x03\0\0\0dot"].concat()).unwrap();
    assert_eq!(
        (psi.emission, psi.records),
        (300, vec![Record::Texture(b"dot".to_vec())])
    );

    let mut wide = numbered_wide();
    wide[128..].fill(0);
    let psi = Psi::from_bytes(&wide).unwrap();
    assert_eq!((psi.emission, psi.records), (300, vec![]));
}

#[test]
fn whatever_is_read_is_written_back_the_same() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut read = 0;
    for original in [numbered(), numbered_wide(), with_records()] {
        assert_eq!(Psi::from_bytes(&original).unwrap().to_bytes(), original);
        for _ in 0..2000 {
            let mut bytes = original.clone();
            for _ in 0..4 {
                bytes[rng.usize(..original.len())] = rng.u8(..) >> rng.u8(..8);
            }
            if let Ok(psi) = Psi::from_bytes(&bytes) {
                assert_eq!(psi.to_bytes(), bytes);
                read += 1;
            }
        }
    }
    assert!(read > 4000, "{read}");
}

#[test]
fn one_filled_in_code_is_written_as_the_editor_would() {
    let mut psi = Psi::default();
    (psi.frame, psi.blend, psi.emission, psi.relative) = (5, Blend::Alpha, 9, true);
    psi.life = [1.0, 1e30];
    let bytes = psi.to_bytes();
    assert_eq!(bytes.len(), 128);
    assert_eq!(bytes[..8], [5, 0, 6, 0, 9, 0, 0, 0]);
    assert_eq!(bytes[28..32], [1, 0, 0, 0]);
    assert_eq!(Psi::from_bytes(&bytes), Ok(psi));
}

#[test]
fn an_edit_changes_only_its_own_bits() {
    let mut psi = Psi::from_bytes(&numbered()).unwrap();
    (psi.blend, psi.relative) = (Blend::Add, false);
    let mut expected = numbered();
    (expected[2], expected[28]) = (0xb8, 0);
    assert_eq!(psi.to_bytes(), expected);
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for whole in [numbered(), numbered_wide()] {
        for length in 0..whole.len() {
            assert!(
                message(&whole[..length]).contains(&format!("cut short: it has {length} bytes"))
            );
        }
    }
    assert!(message(&with_records()[..146]).contains("PopCap record must have 148"));
    assert!(message(&[&numbered()[..], &[3, 255, 255, 255, 255]].concat()).contains("cut short"));
}

#[test]
fn a_number_that_is_not_finite_is_named() {
    for (mut bytes, offset, value, expected) in [
        (numbered(), 36, f32::NAN, "`speed`, at byte 36,"),
        (numbered(), 8, f32::INFINITY, "`emission_time`, at byte 8,"),
        (
            numbered_wide(),
            128,
            f32::NEG_INFINITY,
            "`alpha_variation`, at byte 128,",
        ),
    ] {
        bytes[offset..][..4].copy_from_slice(&value.to_le_bytes());
        assert!(message(&bytes).starts_with(expected), "{}", message(&bytes));
    }
}

#[test]
fn other_kinds_of_file_are_refused() {
    let prose = "emitter sparks { spawn rate(200) {} } // искры\r\n".repeat(9);
    for text in [&prose, &"1234".repeat(32), "not a psi"] {
        assert!(message(text.as_bytes()).ends_with("it is text"));
    }
    assert!(message(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").ends_with("PNG image"));

    let mut rng = fastrand::Rng::with_seed(2);
    let noise = (128..400).map(|length| (0..length).map(|_| rng.u8(..)).collect());
    let utf16: Vec<u8> = prose.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in noise.chain([utf16]) {
        assert!(
            matches!(Psi::from_bytes(&bytes), Err(Error::NotPsi { .. })),
            "{bytes:?}"
        );
    }
}
