//! Writes a level as ASCII, with one line per row of tiles: `#` wall, `.` floor, `S` Start and `G` Goal.

use std::io::{self, Write};

use anahori_core::{Level, TileKind};

pub(crate) fn format_storey_title(storey: u8) -> String {
    format!("Storey {}", storey + 1)
}

/// Returns row `y` of `storey` as ASCII, without stairs or a line ending.
pub(super) fn format_row(level: &Level, storey: u8, y: usize) -> Vec<u8> {
    let tiles = level.storey(storey).grid.iter_row(y);
    let mut row: Vec<_> = tiles.map(|tile| if tile == TileKind::Floor { b'.' } else { b'#' }).collect();
    for (endpoint, letter) in [(level.goal, b'G'), (level.start, b'S')] {
        let tile = level.metrics.cell_to_tile(endpoint.position);
        if (endpoint.storey, tile.y) == (storey, y) {
            row[tile.x] = letter;
        }
    }
    row
}

/// Writes every storey of `level` as ASCII. In a multi-storey level, each storey has a title line, `<` marks
/// stairs that lead up, and `>` marks stairs that lead down.
pub(crate) fn write_text(level: &Level, writer: &mut impl Write) -> io::Result<()> {
    for storey in 0..level.storeys.len() as u8 {
        if level.storeys.len() > 1 {
            writeln!(writer, "{}{}", if storey == 0 { "" } else { "\n" }, format_storey_title(storey))?;
        }
        let mut stair_tiles = Vec::new();
        for stairwell in level.iter_stairwells_on(storey) {
            let symbol = if stairwell.storey == storey { b'<' } else { b'>' };
            stair_tiles
                .extend(stairwell.list_floor_tiles(&level.metrics).into_iter().map(|tile| (tile, symbol)));
        }
        for y in 0..level.grid().row_count() {
            let mut row = format_row(level, storey, y);
            stair_tiles
                .iter()
                .filter(|(tile, _)| tile.y == y)
                .for_each(|&(tile, symbol)| row[tile.x] = symbol);
            row.push(b'\n');
            writer.write_all(&row)?;
        }
    }
    Ok(())
}
