//! Many small fountains beside one large one.

use anyhow::Result;

use super::Load;
use crate::effort::Effort;
use crate::report::{Report, Target::AtMost};
use crate::scene::{Scene, one_thread};
use crate::table::{count, figure};
use crate::turns::take_turns;

pub const LOAD: Load = Load {
    name: "instances",
    about: "many small fountains beside one large one",
    run,
};

const EACH: usize = 50;

fn run(effort: Effort) -> Result<Report> {
    let instances = effort.size(10_000);
    let mut many = Scene::fountains(one_thread(true), instances, EACH)?;
    let mut one = Scene::fountains(one_thread(true), 1, instances * EACH)?;
    let [many, one] = take_turns(effort.turns(41), [&mut || many.turn(), &mut || one.turn()])?;

    let (small, large) = (
        format!("{} of {EACH}", count(instances)),
        count(instances * EACH),
    );
    let mut report = Report::new(["fountains", "ns a particle"]);
    report
        .table
        .row([format!("1 of {large}"), figure(one.median())]);
    report.table.row([&small, &figure(many.median())]);
    let what = format!("fountains, {small}: time over one of {large}");
    report.judge(what, many.over(&one), "×", AtMost(1.5));
    let ratio = figure(many.over(&one));
    report.headline = Some(format!(
        "In many small instances, {small}, a particle costs {ratio} times what it does in a large one."
    ));
    Ok(report)
}
