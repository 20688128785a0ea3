//! The textbook step: each bird in turn looks through its 27 cells.

use super::*;

#[target_feature(enable = "avx2,f16c")]
pub fn step(flock: &mut Flock) {
    let (birds, grid, sorted) = (&mut flock.birds, &mut flock.grid, &mut flock.sorted);
    grid.build(birds);
    sorted.clear();
    sorted.extend(grid.id_of_slot.iter().map(|&id| birds[id as usize]));
    for (id, bird) in birds.iter_mut().enumerate() {
        let mut sums = Sums::default();
        for middle in grid.around(grid.cell_of_id[id] as usize) {
            for cell in middle - 1..middle + 2 {
                let slots = grid.slots(cell..cell + 1);
                let ids = &grid.id_of_slot[slots.clone()];
                for (other, &other_id) in sorted[slots].iter().zip(ids) {
                    if other_id as usize != id {
                        look_at(&mut sums, bird, other);
                    }
                }
            }
        }
        (bird.position, bird.velocity) = fly(bird.position, bird.velocity, sums, flock.room);
        bird.seen = sums[SEEN];
        let facing = normalize(bird.velocity);
        draw(&mut flock.instances[id], bird.position, facing);
    }
}
