//! Columns for people.

use crate::printable_line;

/// Each column is as wide as its longest cell. SAP's texts cannot pose as further rows.
pub fn table<const N: usize>(heads: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows = rows.into_iter().map(|row| row.map(|cell| printable_line(&cell).into_owned()));
    let rows: Vec<_> = [heads.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).fold(0, usize::max));
    let lines = rows.iter().map(|row| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:0$}  ", width.min(200)));
        cells.collect::<String>().trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}
