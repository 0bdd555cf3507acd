//! Writes a level as a layered SVG map.

use std::io::{self, Write};

use anahori_core::{CellLocation, CellPos, Level, Storey, TileKind, TilePos};

use super::atlas::GAP_FRACTION;
use super::height_shading::{
    HeightShading, LEDGE_WIDTH_CELLS, LineSegment, TREAD_WIDTH_CELLS, iter_stairwell_treads,
};
use super::palette::MapColor;
use super::rounding::round_meters;

/// The number of translucent layers that darken lower floor.
const SHADE_COUNT: u8 = 8;

/// Writes `level` to `out` as SVG, with coordinates in meters from the map's top left. Each layer has an
/// `id`, for styling or hiding it.
///
/// Several storeys are placed side by side, each in its own group.
pub(crate) fn write_svg(level: &Level, out: &mut impl Write) -> io::Result<()> {
    let (metrics, [width, height]) = (&level.metrics, level.metrics.size());
    let get_storey_offset = |storey: usize| round_meters(storey as f64 * width * (1.0 + GAP_FRACTION));
    let [total_width, height] =
        [get_storey_offset(level.storeys.len() - 1) + width, height].map(round_meters);
    writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {total_width} {height}">"#)?;

    let tile_edges: Vec<_> = (0..=metrics.tile_counts[0].max(metrics.tile_counts[1]))
        .map(|tile| round_meters(metrics.get_tile_min(tile as i32)).to_string())
        .collect();
    for (storey_index, storey) in (0..).zip(&level.storeys) {
        let storey_writer = StoreyWriter { level, storey, storey_index, tile_edges: &tile_edges };
        if level.storeys.len() == 1 {
            storey_writer.write_layers(out)?;
            continue;
        }
        writeln!(
            out,
            r#"<g id="storey-{}" transform="translate({})">"#,
            storey_index + 1,
            get_storey_offset(storey_index.into())
        )?;
        storey_writer.write_layers(out)?;
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

/// Writes the layers of one storey.
struct StoreyWriter<'a> {
    level: &'a Level,
    storey: &'a Storey,
    storey_index: u8,
    /// The minimum coordinate of each tile column or row, in meters, preformatted as text.
    tile_edges: &'a [String],
}

impl StoreyWriter<'_> {
    fn write_layers(&self, out: &mut impl Write) -> io::Result<()> {
        // The wall layer extends under the floor, so antialiasing leaves no seam between them.
        self.write_tiles("walls", MapColor::Wall, |tile| self.get_tile_kind(tile) != TileKind::Void, out)?;
        self.write_tiles("floor", MapColor::Floor, |tile| self.get_tile_kind(tile) == TileKind::Floor, out)?;
        self.write_rooms(out)?;
        if let Some(shading) = HeightShading::new(self.level, self.storey_index) {
            self.write_heights(&shading, out)?;
        }
        if self.level.storeys.len() > 1 {
            self.write_stairwells(out)?;
        }
        self.write_route(out)?;
        self.write_doors(out)?;
        self.write_markers(out)
    }

    /// Returns the `id` attribute of `layer`. Above the first storey, the storey number is appended for uniqueness.
    fn format_id(&self, layer: &str) -> String {
        if self.storey_index == 0 {
            format!(r#"id="{layer}""#)
        } else {
            format!(r#"id="{layer}-{}""#, self.storey_index + 1)
        }
    }

    fn get_tile_kind(&self, TilePos { x, y }: TilePos) -> TileKind {
        self.storey.grid.get_tile(x as i32, y as i32)
    }

    fn get_cell_center(&self, cell: CellPos) -> [f64; 2] {
        self.level.metrics.get_cell_center(cell).map(round_meters)
    }

    /// Writes the path data of a rectangle that covers `tile_count` tiles of a row, starting at `[x, y]`.
    fn write_tile_span(
        &self,
        TilePos { x, y }: TilePos,
        tile_count: usize,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let tile_edges = self.tile_edges;
        write!(
            out,
            "M{0} {1}H{2}V{3}H{0}z",
            tile_edges[x],
            tile_edges[y],
            tile_edges[x + tile_count],
            tile_edges[y + 1]
        )
    }

    fn write_tile_spans(&self, is_covered: impl Fn(TilePos) -> bool, out: &mut impl Write) -> io::Result<()> {
        let [column_count, row_count] = self.level.metrics.tile_counts;
        for y in 0..row_count {
            let (row, mut x): (Vec<_>, _) =
                ((0..column_count).map(|x| is_covered(TilePos::new(x, y))).collect(), 0);
            for tile_span in row.chunk_by(bool::eq) {
                if tile_span[0] {
                    self.write_tile_span(TilePos::new(x, y), tile_span.len(), out)?;
                }
                x += tile_span.len();
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn write_tiles(
        &self,
        layer: &str,
        map_color: MapColor,
        is_covered: impl Fn(TilePos) -> bool,
        out: &mut impl Write,
    ) -> io::Result<()> {
        write!(out, r#"<path {} fill="{}" d=""#, self.format_id(layer), format_hex_color(map_color))?;
        self.write_tile_spans(is_covered, out)?;
        writeln!(out, r#""/>"#)
    }

    /// Writes `segments` as one path, with a stroke width of `width_cells` cells.
    fn write_lines(
        &self,
        layer: &str,
        width_cells: f64,
        segments: impl IntoIterator<Item = LineSegment>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let (id, color, width) = (
            self.format_id(layer),
            format_hex_color(MapColor::Ledge),
            round_meters(self.level.metrics.cell_size * width_cells),
        );
        write!(out, r#"<path {id} stroke="{color}" stroke-width="{width}" stroke-linecap="square" d=""#)?;
        for LineSegment { start, end } in segments {
            let ([x1, y1], [x2, y2]) = (start.map(round_meters), end.map(round_meters));
            writeln!(out, "M{x1} {y1}L{x2} {y2}")?;
        }
        writeln!(out, r#""/>"#)
    }

    fn write_heights(&self, shading: &HeightShading, out: &mut impl Write) -> io::Result<()> {
        let is_floor = |tile| self.get_tile_kind(tile) == TileKind::Floor;
        let liquid_color =
            self.storey.heights.as_ref().map_or(MapColor::Water, |heights| heights.liquid.into());
        self.write_tiles(
            "water",
            liquid_color,
            |tile| is_floor(tile) && shading.get_liquid_color(tile).is_some(),
            out,
        )?;

        let opacity = 1.0 - HeightShading::compute_brightness(1.0).powf(f32::from(SHADE_COUNT).recip());
        writeln!(out, r#"<g {} fill-opacity="{opacity:.3}">"#, self.format_id("heights"))?;
        for shade in 0..SHADE_COUNT {
            let depth = (f32::from(shade) + 0.5) / f32::from(SHADE_COUNT);
            write!(out, r#"<path d=""#)?;
            self.write_tile_spans(|tile| is_floor(tile) && shading.compute_depth(tile) > depth, out)?;
            writeln!(out, r#""/>"#)?;
        }
        writeln!(out, "</g>")?;

        let [column_count, row_count] = self.level.metrics.tile_counts;
        self.write_lines(
            "ledges",
            LEDGE_WIDTH_CELLS,
            shading.find_ledges(0..column_count, 0..row_count),
            out,
        )?;
        self.write_lines("stairs", TREAD_WIDTH_CELLS, shading.iter_treads(), out)
    }

    fn write_stairwells(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "<g {}>", self.format_id("stairwells"))?;
        for stairwell in self.level.iter_stairwells_on(self.storey_index) {
            let class = if stairwell.storey == self.storey_index { "up" } else { "down" };
            write!(
                out,
                r#"<path class="{class}" fill="{}" d=""#,
                format_hex_color(MapColor::from_stairwell(stairwell, self.storey_index))
            )?;
            stairwell
                .list_floor_tiles(&self.level.metrics)
                .into_iter()
                .try_for_each(|tile| self.write_tile_span(tile, 1, out))?;
            writeln!(out, r#""><title>Stairs {class}</title></path>"#)?;
        }
        self.write_lines(
            "treads",
            TREAD_WIDTH_CELLS,
            iter_stairwell_treads(self.level, self.storey_index),
            out,
        )?;
        writeln!(out, "</g>")
    }

    fn write_rooms(&self, out: &mut impl Write) -> io::Result<()> {
        let regions = self.storey.regions();
        writeln!(out, "<g {}>", self.format_id("rooms"))?;
        for (id, room) in regions.iter_rooms() {
            write!(
                out,
                r#"<path class="{}" fill="{}" d=""#,
                room.kind.name(),
                format_hex_color(MapColor::from_region(room))
            )?;
            for tile_span in
                regions.list_tiles(&self.storey.grid, id).chunk_by(|a, b| *b == TilePos::new(a.x + 1, a.y))
            {
                self.write_tile_span(tile_span[0], tile_span.len(), out)?;
            }
            let title = escape_xml(self.level.get_role_name(room).unwrap_or(room.kind.name()));
            writeln!(out, r#""><title>{title}</title></path>"#)?;
        }
        writeln!(out, "</g>")
    }

    /// Writes the start-to-goal route as one polyline. In a multi-storey level, writes a group with one
    /// polyline for each contiguous route section on this storey.
    fn write_route(&self, out: &mut impl Write) -> io::Result<()> {
        let (color, width) =
            (format_hex_color(MapColor::Route), round_meters(self.level.metrics.cell_size / 4.0));
        let style = format!(
            r#"{} fill="none" stroke="{color}" stroke-width="{width}" stroke-linejoin="round""#,
            self.format_id("route")
        );
        let corners: Vec<_> = self.level.iter_route_corners().collect();
        let format_points = |section: &[CellLocation]| -> String {
            section
                .iter()
                .map(|location| self.get_cell_center(location.position))
                .map(|[x, y]| format!("{x},{y} "))
                .collect()
        };
        if self.level.storeys.len() == 1 {
            return writeln!(out, r#"<polyline {style} points="{}"/>"#, format_points(&corners));
        }
        writeln!(out, "<g {style}>")?;
        for section in corners
            .chunk_by(|a, b| a.storey == b.storey)
            .filter(|section| section[0].storey == self.storey_index)
        {
            writeln!(out, r#"<polyline points="{}"/>"#, format_points(section))?;
        }
        writeln!(out, "</g>")
    }

    fn write_doors(&self, out: &mut impl Write) -> io::Result<()> {
        let metrics = &self.level.metrics;
        writeln!(
            out,
            r#"<g {} stroke-width="{}">"#,
            self.format_id("doors"),
            round_meters(metrics.cell_size / 3.0)
        )?;
        for door in self.level.doors.iter().filter(|door| door.storey == self.storey_index) {
            let [[x1, y1], [x2, y2]] =
                door.compute_endpoints(metrics).map(|endpoint| endpoint.map(round_meters));
            let (class, title) =
                door.lock.map_or(("door", "Door".into()), |lock| ("locked", format!("Lock {}", lock + 1)));
            let color = format_hex_color(MapColor::from_door(door));
            writeln!(
                out,
                r#"<line class="{class}" x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{color}"><title>{title}</title></line>"#
            )?;
        }
        writeln!(out, "</g>")
    }

    /// Writes the markers, Start and Goal as circles.
    fn write_markers(&self, out: &mut impl Write) -> io::Result<()> {
        let (level, metrics) = (self.level, &self.level.metrics);
        let format_circle =
            |cell: CellPos, offset: [f64; 2], map_color: MapColor, radius_cells: f64, title: &str| {
                let [x, y] = [0, 1].map(|axis| {
                    round_meters(self.get_cell_center(cell)[axis] + offset[axis] * metrics.cell_spacing())
                });
                let (radius, color, title) = (
                    round_meters(metrics.cell_size * radius_cells),
                    format_hex_color(map_color),
                    escape_xml(title),
                );
                format!(
                    r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{color}"><title>{title}</title></circle>"#
                )
            };
        writeln!(out, "<g {}>", self.format_id("markers"))?;
        for marker in level.markers.iter().filter(|marker| marker.storey == self.storey_index) {
            writeln!(
                out,
                "{}",
                format_circle(marker.cell, marker.offset, MapColor::from_marker(marker), 0.3, &marker.kind)
            )?;
        }
        writeln!(out, "</g>\n<g {}>", self.format_id("ends"))?;
        for (endpoint, map_color, title) in
            [(level.goal, MapColor::Goal, "Goal"), (level.start, MapColor::Start, "Start")]
        {
            if endpoint.storey == self.storey_index {
                writeln!(out, "{}", format_circle(endpoint.position, [0.0; 2], map_color, 0.45, title))?;
            }
        }
        writeln!(out, "</g>")
    }
}

/// Escapes `text` for XML. Control characters, U+FFFE and U+FFFF, which XML cannot represent, become U+FFFD.
fn escape_xml(text: &str) -> String {
    let is_invalid_in_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_invalid_in_xml, "\u{fffd}")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn format_hex_color(map_color: MapColor) -> String {
    let [red, green, blue, _] = map_color.to_rgba();
    format!("#{red:02x}{green:02x}{blue:02x}")
}
