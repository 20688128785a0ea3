use tempfile::tempdir;

use super::*;

const SIZE: [u32; 2] = [160, 96];
const WIDTH: usize = SIZE[0] as usize;

/// What a viewer shows for one frame.
struct Shown {
    pixels: Frame,
    delay: u16,
    painted: usize,
}

fn round_trip(options: Options, frame: impl Fn(u32) -> Frame) -> Vec<Shown> {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.gif");
    write(&path, options, frame).unwrap();
    let mut decoding = gif::DecodeOptions::new();
    decoding.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = decoding
        .read_info(std::fs::File::open(path).unwrap())
        .unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let width = usize::from(decoder.width());
    let mut canvas = vec![[0; 4]; width * usize::from(decoder.height())];
    let mut shown = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, columns] = [frame.left, frame.top, frame.width].map(usize::from);
        let place = |i| (top + i / columns) * width + left + i % columns;
        let (pixels, _) = frame.buffer.as_chunks::<4>();
        let mut painted = 0;
        for (i, &pixel) in pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            canvas[place(i)] = pixel;
            painted += 1;
        }
        shown.push(Shown {
            pixels: canvas.clone(),
            delay: frame.delay,
            painted,
        });
        if frame.dispose == gif::DisposalMethod::Background {
            (0..pixels.len()).for_each(|i| canvas[place(i)] = [0; 4]);
        }
    }
    assert_eq!(shown.len(), options.frames as usize);
    shown
}

/// Three glows that drift over a night sky, clear of its left edge, and fade out by frame 40.
fn glows(frame: u32) -> Frame {
    let time = frame as f32;
    let lights = [
        (70.0, 30.0, [1.0, 0.4, 0.1]),
        (100.0, 60.0, [0.1, 0.5, 1.0]),
        (60.0, 65.0, [0.3, 1.0, 0.3]),
    ];
    let pixel = |i: usize| {
        let (x, y) = ((i % WIDTH) as f32, (i / WIDTH) as f32);
        let mut color = [6.0, 8.0 + y / 16.0, 16.0 + y / 8.0, 255.0];
        for (cx, cy, tint) in lights {
            let falloff = (1.0 - (x - cx - time).hypot(y - cy) / 50.0).max(0.0);
            let light = 300.0 * falloff.powi(2) * (1.0 - time / 40.0).max(0.0);
            (0..3).for_each(|channel| color[channel] += light * tint[channel]);
        }
        color.map(|x| x as u8)
    };
    (0..WIDTH * SIZE[1] as usize).map(pixel).collect()
}

#[test]
fn glows_keep_their_colours_without_bands() {
    for (number, shown) in (0..).zip(round_trip(options(SIZE, 40), glows)) {
        let source = glows(number);
        let error = |i: usize, c: usize| f32::from(shown.pixels[i][c]) - f32::from(source[i][c]);
        let (mut fine, mut coarse) = (0.0, 0.0);
        // The eye averages neighbours: a band is an error that survives that.
        for block in 0..source.len() / 16 {
            let corner = block / (WIDTH / 4) * 4 * WIDTH + block % (WIDTH / 4) * 4;
            for channel in 0..3 {
                let errors = (0..16).map(|i| error(corner + i / 4 * WIDTH + i % 4, channel));
                fine += errors.clone().map(|e| e * e).sum::<f32>();
                coarse += errors.sum::<f32>().powi(2) / 16.0;
            }
        }
        let [fine, coarse] = [fine, coarse].map(|sum| (sum / (3 * source.len()) as f32).sqrt());
        assert!(
            fine < 4.0 && coarse < 1.5,
            "frame {number}: {fine}, {coarse}"
        );
    }
}

#[test]
fn a_gradient_of_too_many_colours_is_dithered() {
    let ramp = |_| Vec::from_iter((0..1 << 16).map(|i: u32| [i as u8, (i >> 8) as u8, 0, 255]));
    let shown = round_trip(options([256, 256], 1), ramp).remove(0).pixels;
    // Undithered, a row would cross only about sixteen flat patches.
    let changes = shown.windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!(changes > 256 * 64, "{changes}");
}

#[test]
fn the_background_neither_flickers_nor_keeps_ghosts() {
    let shown = round_trip(options(SIZE, 60), glows);
    let left_edge =
        |frame: &Shown| Vec::from_iter(frame.pixels.chunks(WIDTH).map(|row| row[..8].to_vec()));
    assert!(
        shown
            .iter()
            .all(|frame| left_edge(frame) == left_edge(&shown[0]))
    );
    let sky = glows(59);
    let touched = |i: &usize| {
        (0..40)
            .step_by(8)
            .any(|frame| shown[frame].pixels[*i] != shown[0].pixels[*i])
    };
    assert!(
        (0..sky.len())
            .filter(touched)
            .all(|i| shown[59].pixels[i] == sky[i])
    );
    assert_eq!(shown[59].painted, 0);
}

#[test]
fn delays_add_up_to_the_true_length() {
    for (fps, expected) in [
        (50.0, [2; 6]),
        (30.0, [3, 4, 3, 3, 4, 3]),
        (24.0, [4, 4, 5, 4, 4, 4]),
    ] {
        let shown = round_trip(
            Options {
                fps,
                ..options([1, 1], 6)
            },
            |_| vec![[9; 4]],
        );
        assert_eq!(
            Vec::from_iter(shown.iter().map(|frame| frame.delay)),
            expected
        );
    }
}

#[test]
fn pixels_under_half_opaque_are_clear_in_a_transparent_gif() {
    let (red, faint, clear) = ([200, 0, 0, 128], [0, 200, 0, 127], [0; 4]);
    let frames = [[red, faint, red], [clear, red, clear], [clear; 3]];
    let shown = round_trip(
        Options {
            transparent: true,
            ..options([3, 1], 3)
        },
        |n| frames[n as usize].to_vec(),
    );
    for (shown, frame) in shown.iter().zip(frames) {
        assert_eq!(
            shown.pixels,
            frame.map(|pixel| if pixel == red {
                [200, 0, 0, 255]
            } else {
                clear
            })
        );
    }
}
