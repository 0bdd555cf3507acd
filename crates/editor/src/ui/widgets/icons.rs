use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

/// A vector icon. Icons are painted as shapes because the bundled fonts have no symbol glyphs.
#[derive(Clone, Copy)]
pub enum Icon {
    Up,
    Down,
    Right,
    Cross,
    Checkmark,
    Play,
    Pause,
    Back,
    Forward,
    Pointer,
    Area,
    Brush,
    Line,
    Rectangle,
    Ellipse,
    Bucket,
    Padlock,
    Pin,
    Stamp,
    Floor,
    Wall,
    Eraser,
    Room,
    Grow,
    Shrink,
    Raise,
    Lower,
    Level,
    Turn,
    Flip,
    Copy,
}

/// One shape of an icon. Coordinates are in points, relative to the icon's center.
enum IconShape {
    Polyline(&'static [[i8; 2]]),
    Polygon(&'static [[i8; 2]]),
    /// A filled polygon, which must be convex.
    FilledPolygon(&'static [[i8; 2]]),
    /// An ellipse outline: its center, then its horizontal and vertical radii.
    EllipseOutline([i8; 2], [i8; 2]),
}

const SQUARE: IconShape = IconShape::Polygon(&[[-6, -6], [6, -6], [6, 6], [-6, 6]]);

impl Icon {
    #[rustfmt::skip]
    fn get_shapes(self) -> &'static [IconShape] {
        use IconShape::{Polygon, Polyline, EllipseOutline, FilledPolygon};
        match self {
            Self::Up => &[Polyline(&[[-4, 2], [0, -2], [4, 2]])],
            Self::Down => &[Polyline(&[[-4, -2], [0, 2], [4, -2]])],
            Self::Right => &[Polyline(&[[-2, -4], [2, 0], [-2, 4]])],
            Self::Cross => &[Polyline(&[[-4, -4], [4, 4]]), Polyline(&[[-4, 4], [4, -4]])],
            Self::Checkmark => &[Polyline(&[[-4, 0], [-1, 3], [4, -4]])],
            Self::Play => &[FilledPolygon(&[[-3, -5], [5, 0], [-3, 5]])],
            Self::Pause => &[Polyline(&[[-3, -5], [-3, 5]]), Polyline(&[[3, -5], [3, 5]])],
            Self::Back => &[Polyline(&[[3, -4], [-1, 0], [3, 4]]), Polyline(&[[-4, -4], [-4, 4]])],
            Self::Forward => &[Polyline(&[[-3, -4], [1, 0], [-3, 4]]), Polyline(&[[4, -4], [4, 4]])],
            Self::Pointer => &[FilledPolygon(&[[-4, -8], [6, 2], [-4, 6]]), Polyline(&[[0, 2], [3, 8]])],
            Self::Area => &[
                Polyline(&[[-7, -3], [-7, -7], [-3, -7]]), Polyline(&[[3, -7], [7, -7], [7, -3]]),
                Polyline(&[[7, 3], [7, 7], [3, 7]]), Polyline(&[[-3, 7], [-7, 7], [-7, 3]]),
            ],
            Self::Brush => &[Polygon(&[[7, -7], [0, 2], [-2, 0]]), FilledPolygon(&[[-4, 1], [-1, 4], [-3, 7], [-8, 8], [-6, 3]])],
            Self::Line => &[Polyline(&[[-5, 5], [5, -5]]), EllipseOutline([-6, 6], [1, 1]), EllipseOutline([6, -6], [1, 1])],
            Self::Rectangle => &[Polygon(&[[-7, -5], [7, -5], [7, 5], [-7, 5]])],
            Self::Ellipse => &[EllipseOutline([0, 0], [8, 6])],
            Self::Bucket => &[
                Polygon(&[[-2, -6], [4, 0], [-2, 6], [-8, 0]]), FilledPolygon(&[[-8, 0], [4, 0], [-2, 6]]),
                FilledPolygon(&[[7, 1], [9, 5], [7, 7], [5, 5]]),
            ],
            Self::Padlock => &[FilledPolygon(&[[-6, -1], [6, -1], [6, 8], [-6, 8]]), Polyline(&[[-4, -1], [-4, -5], [-2, -7], [2, -7], [4, -5], [4, -1]])],
            Self::Pin => &[Polygon(&[[0, 8], [-5, 0], [-5, -4], [-2, -7], [2, -7], [5, -4], [5, 0]]), EllipseOutline([0, -2], [1, 1])],
            Self::Stamp => &[EllipseOutline([0, -5], [3, 3]), Polyline(&[[0, -2], [0, 2]]), FilledPolygon(&[[-5, 2], [5, 2], [7, 5], [-7, 5]]), Polyline(&[[-7, 8], [7, 8]])],
            Self::Floor => &[SQUARE],
            Self::Wall => &[
                SQUARE, Polyline(&[[-6, -2], [6, -2]]), Polyline(&[[-6, 2], [6, 2]]),
                Polyline(&[[-2, -6], [-2, -2]]), Polyline(&[[2, -2], [2, 2]]), Polyline(&[[-2, 2], [-2, 6]]),
            ],
            Self::Eraser => &[Polygon(&[[2, -7], [7, -2], [-1, 6], [-4, 6], [-7, 2]]), Polyline(&[[-3, -2], [2, 3]]), Polyline(&[[-1, 6], [7, 6]])],
            Self::Room => &[Polyline(&[[-2, 6], [-6, 6], [-6, -6], [6, -6], [6, 6], [2, 6]]), EllipseOutline([0, 0], [1, 1])],
            Self::Grow => &[EllipseOutline([0, 0], [7, 7]), Polyline(&[[-4, 0], [4, 0]]), Polyline(&[[0, -4], [0, 4]])],
            Self::Shrink => &[EllipseOutline([0, 0], [7, 7]), Polyline(&[[-4, 0], [4, 0]])],
            Self::Raise => &[Polyline(&[[-4, -3], [0, -7], [4, -3]]), Polyline(&[[0, -7], [0, 3]]), Polyline(&[[-7, 7], [7, 7]])],
            Self::Lower => &[Polyline(&[[-4, 3], [0, 7], [4, 3]]), Polyline(&[[0, 7], [0, -3]]), Polyline(&[[-7, -7], [7, -7]])],
            Self::Level => &[Polyline(&[[-8, 6], [-4, 6], [-4, -3], [4, -3], [4, 6], [8, 6]])],
            Self::Turn => &[Polyline(&[[5, 3], [2, 6], [-2, 6], [-6, 2], [-6, -2], [-2, -6], [2, -6], [6, -2]]), Polyline(&[[6, -7], [6, -2], [1, -2]])],
            Self::Flip => &[FilledPolygon(&[[-2, -6], [-2, 6], [-8, 6]]), Polygon(&[[2, -5], [7, 5], [2, 5]])],
            Self::Copy => &[Polygon(&[[-7, -3], [3, -3], [3, 7], [-7, 7]]), Polyline(&[[-3, -3], [-3, -7], [7, -7], [7, 3], [3, 3]])],
        }
    }

    pub fn paint(self, painter: &Painter, center: Pos2, color: Color32) {
        let to_offset = |[x, y]: [i8; 2]| vec2(x.into(), y.into());
        let to_screen_points =
            |vertices: &[[i8; 2]]| vertices.iter().map(|&vertex| center + to_offset(vertex)).collect();
        let stroke = Stroke::new(1.5, color);
        for shape in self.get_shapes() {
            painter.add(match *shape {
                IconShape::Polyline(vertices) => Shape::line(to_screen_points(vertices), stroke),
                IconShape::Polygon(vertices) => Shape::closed_line(to_screen_points(vertices), stroke),
                IconShape::FilledPolygon(vertices) => {
                    Shape::convex_polygon(to_screen_points(vertices), color, Stroke::NONE)
                }
                IconShape::EllipseOutline(ellipse_center, radii) => {
                    Shape::ellipse_stroke(center + to_offset(ellipse_center), to_offset(radii), stroke)
                }
            });
        }
    }
}
