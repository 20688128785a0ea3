//! A release does not change what an effect does, by a single bit.

use motes::{OneThread, Preset, World};

/// Each preset's hash after half a second. Only a change to the preset or to its modules may change one.
const HASHES: [(&str, u64); 32] = [
    ("balls", 0x846b1fd4850c30d1),
    ("beam", 0x56b848bcdb0912df),
    ("boids", 0x32cb16aa2ead9c25),
    ("chimney", 0xb538ff831c404c7c),
    ("cinders", 0x4f6a025549b69c35),
    ("cloud", 0xc603be7d83863c3a),
    ("color_copy", 0x92325f606e528f4d),
    ("confetti", 0x3fb44b17c19f60b4),
    ("dam_break", 0xc5ff55aa1bee255f),
    ("dissolve", 0x654c9726fdaa12f2),
    ("dust", 0x2bb07ad0f2169074),
    ("explosion", 0x6193b49a41b55505),
    ("fireworks", 0xe9a7a4a4a7cc2d1a),
    ("flag", 0x828e864abde8c4e4),
    ("flame", 0xe51c8b89b5f4abaa),
    ("fountain", 0x35e8a93b5e85f6c4),
    ("galaxy", 0xe91ad5ec3dadb929),
    ("heat_haze", 0x6f691d9816686681),
    ("lightning", 0xb487cac676fc7975),
    ("magic", 0xa57254d262ec1386),
    ("muzzle_flash", 0x4b50f71415f1a67d),
    ("pickup", 0xdb00ac9e6c4894d4),
    ("plexus", 0x645cef0ed2b3576c),
    ("portal", 0xfe55d29521d28c76),
    ("rain", 0x8e03a0e3c0257ec9),
    ("shockwave", 0xe5000c1f1df13f97),
    ("smoke", 0xfbd1f01205ed707b),
    ("snow", 0xc6a9e9334ddbec39),
    ("sparks", 0x6ac4f79b202d1ac6),
    ("sword_trail", 0x327966f57a97be34),
    ("waterfall", 0x09ffab657f55481f),
    ("wildfire", 0x12f6c0b4c2d5d662),
];

#[test]
fn each_preset_keeps_its_hash_with_and_without_the_jit() {
    for jit in [true, false] {
        let hash = |preset: &Preset| {
            let mut world = World::builder().jobs(OneThread).jit(jit).build();
            let handle = world.spawn(&preset.compile().unwrap(), [0.0; 3]).unwrap();
            world.get_mut(handle).unwrap().set_kept(true);
            (0..30).for_each(|_| world.update(1.0 / 60.0).unwrap());
            (preset.name(), world.get(handle).unwrap().hash())
        };
        let hashes: Vec<_> = Preset::all().iter().map(hash).collect();
        assert_eq!(hashes, HASHES, "jit: {jit}");
    }
}
