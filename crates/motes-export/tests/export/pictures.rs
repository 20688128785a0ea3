use std::io::Cursor;

use tempfile::tempdir;

use super::*;

const SIZE: [u32; 2] = [5, 3];

/// The samples of each frame of a PNG, and its header.
fn read_png(path: &Path) -> (Vec<Vec<u8>>, png::Info<'static>) {
    let mut reader = png::Decoder::new(Cursor::new(std::fs::read(path).unwrap()))
        .read_info()
        .unwrap();
    let count = reader
        .info()
        .animation_control
        .map_or(1, |animation| animation.num_frames);
    let mut frames = vec![vec![0; reader.output_buffer_size().unwrap()]; count as usize];
    for frame in &mut frames {
        reader.next_frame(frame).unwrap();
    }
    (frames, reader.info().clone())
}

#[test]
fn a_png_is_the_last_frame_without_alpha() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.png");
    write(&path, options(SIZE, 3), |n| pattern(SIZE, n)).unwrap();
    let (frames, info) = read_png(&path);
    assert_eq!(
        frames,
        [Vec::from_iter(
            pattern(SIZE, 2).iter().flat_map(|&[r, g, b, _]| [r, g, b])
        )]
    );
    assert_eq!([info.width, info.height], SIZE);
    assert!(info.srgb.is_some());
}

#[test]
fn a_sequence_is_named_by_frame_number() {
    for (name, expected) in [
        ("a%04d.png", ["a0009.png", "a0010.png"]),
        ("5% é%d.png", ["5% é9.png", "5% é10.png"]),
    ] {
        let folder = tempdir().unwrap();
        let options = Options {
            transparent: true,
            ..options(SIZE, 2)
        };
        let mut writer = Writer::create(&folder.path().join(name), options).unwrap();
        for (number, file) in (9..).zip(expected) {
            writer
                .push(number, Pixels::Srgb(&pattern(SIZE, number)))
                .unwrap();
            assert_eq!(
                read_png(&folder.path().join(file)).0,
                [pattern(SIZE, number).concat()]
            );
        }
        writer.finish().unwrap();
        assert_eq!(names(&folder).len(), 2);
    }
}

#[test]
fn an_apng_is_lossless_and_loops_at_its_rate() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.apng");
    for fps in [60.0, 29.97, 0.5] {
        write(
            &path,
            Options {
                fps,
                transparent: true,
                ..options(SIZE, 3)
            },
            |n| pattern(SIZE, n),
        )
        .unwrap();
        let (frames, info) = read_png(&path);
        assert_eq!(frames, [0, 1, 2].map(|n| pattern(SIZE, n).concat()));
        assert_eq!(info.animation_control.unwrap().num_plays, 0);
        let last = info.frame_control.unwrap();
        assert!((f64::from(last.delay_den) / f64::from(last.delay_num) - fps).abs() < 1e-3);
    }
}

#[test]
fn an_exr_keeps_light_beyond_white() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.exr");
    let pixels = Vec::from_iter((0..15).map(|i| [i as f32 * 1e4, 0.1, 1e-6, i as f32 / 15.0]));
    for transparent in [true, false] {
        let mut writer = Writer::create(
            &path,
            Options {
                transparent,
                ..options(SIZE, 1)
            },
        )
        .unwrap();
        writer.push(0, Pixels::Linear(&pixels)).unwrap();
        writer.finish().unwrap();
        let image = exr::prelude::read_first_rgba_layer_from_file(
            &path,
            |size, _| vec![[0.0; 4]; size.area()],
            |read, at, pixel: (f32, f32, f32, f32)| read[at.y() * 5 + at.x()] = pixel.into(),
        );
        let expected = pixels
            .iter()
            .map(|&[r, g, b, a]| [r, g, b, if transparent { a } else { 1.0 }]);
        assert_eq!(
            image.unwrap().layer_data.channel_data.pixels,
            Vec::from_iter(expected)
        );
    }
}
