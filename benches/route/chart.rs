//! Draws the time of one route as bars on a logarithmic scale.

use std::time::Duration;

const LEFT: f64 = 170.0;
/// The width of a factor of ten. The axis starts at 0.1 µs.
const DECADE: f64 = 80.0;
const BAR: usize = 15;
const TOP: usize = 40;
const COLOURS: [&str; 2] = ["#1a7f37", "#8c959f"];

/// An SVG with a group of bars for each size of library. The first rival is highlighted.
pub(crate) fn draw<const N: usize>(rivals: [&str; N], rows: &[(usize, [Duration; N])]) -> String {
    let group = (N + 1) * BAR;
    let mut shapes = String::new();
    for (row, (skills, times)) in rows.iter().enumerate() {
        let top = TOP + row * group;
        shapes += &format!(
            "<text x='12' y='{}' font-weight='bold'>{skills} skills</text>\n",
            top + 11
        );
        for (at, (rival, time)) in rivals.iter().zip(times).enumerate() {
            let (y, width) = (top + at * BAR, (time.as_secs_f64() * 1e7).log10() * DECADE);
            let (baseline, colour) = (y + 11, COLOURS[at.min(1)]);
            shapes += &format!(
                "<text x='{}' y='{baseline}' text-anchor='end'>{rival}</text>\
                 <rect x='{LEFT}' y='{y}' width='{width:.0}' height='{}' fill='{colour}'/>\
                 <text x='{:.0}' y='{baseline}'>{time:.1?}</text>\n",
                LEFT - 6.0,
                BAR - 2,
                LEFT + width + 6.0,
            );
        }
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='{}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='12' y='22' font-size='14'>Time to route one request (logarithmic scale; shorter is better)</text>\n\
         {shapes}</svg>\n",
        TOP + rows.len() * group
    )
}
