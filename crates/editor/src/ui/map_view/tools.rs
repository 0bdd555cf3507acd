//! The map view's tools, edit modes and brush modes.

use eframe::egui::Color32;

use crate::commands::Command;
use crate::ui::theme;

/// The pipeline stage at which painted edits apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EditMode {
    /// Edits the generated level.
    PostEdit,
    /// Constrains generation.
    Guide,
}

impl EditMode {
    pub const ALL: [Self; 2] = [Self::PostEdit, Self::Guide];

    pub fn to_command(self) -> Command {
        [Command::TouchupMode, Command::GuideMode][self as usize]
    }

    pub fn get_color(self) -> Color32 {
        [theme::TOUCHUP_COLOR, theme::GUIDE_COLOR][self as usize]
    }

    /// Returns the brush modes that this mode supports. Rooms, the level's shape and heights are generation
    /// inputs, so they require `Guide`.
    fn list_supported_brush_modes(self) -> &'static [BrushMode] {
        match self {
            Self::PostEdit => &BrushMode::ALL[..3],
            Self::Guide => &BrushMode::ALL,
        }
    }

    /// Returns the brush modes that the toolbar shows. `Room` is always shown so that users discover it;
    /// selecting it switches to `Guide`.
    pub fn list_visible_brush_modes(self) -> &'static [BrushMode] {
        match self {
            Self::PostEdit => &BrushMode::ALL[..=BrushMode::Room as usize],
            Self::Guide => &BrushMode::ALL,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Select,
    Area,
    Brush,
    Line,
    Rectangle,
    Ellipse,
    Fill,
    LockArea,
    Marker,
    SaveRoom,
}

impl Tool {
    pub const ALL: [Self; 10] = [
        Self::Select,
        Self::Area,
        Self::Brush,
        Self::Line,
        Self::Rectangle,
        Self::Ellipse,
        Self::Fill,
        Self::LockArea,
        Self::Marker,
        Self::SaveRoom,
    ];

    pub fn to_command(self) -> Command {
        use Command::{
            BrushTool, EllipseTool, FillTool, LineTool, LockAreaTool, MarkerTool, MoveTool, RectangleTool,
            SaveRoomTool, SelectAreaTool,
        };
        [
            MoveTool,
            SelectAreaTool,
            BrushTool,
            LineTool,
            RectangleTool,
            EllipseTool,
            FillTool,
            LockAreaTool,
            MarkerTool,
            SaveRoomTool,
        ][self as usize]
    }

    pub fn has_brush_size(self) -> bool {
        matches!(self, Self::Brush | Self::Line)
    }

    pub fn is_painting_tool(self) -> bool {
        !matches!(self, Self::Select | Self::Area | Self::LockArea | Self::Marker | Self::SaveRoom)
    }
}

/// The edit that a painting tool applies to each cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BrushMode {
    Floor,
    Wall,
    Erase,
    Room,
    Inside,
    Outside,
    Raise,
    Lower,
    Height,
}

impl BrushMode {
    pub const ALL: [Self; 9] = [
        Self::Floor,
        Self::Wall,
        Self::Erase,
        Self::Room,
        Self::Inside,
        Self::Outside,
        Self::Raise,
        Self::Lower,
        Self::Height,
    ];

    pub fn to_command(self) -> Command {
        [
            Command::PaintFloor,
            Command::PaintWall,
            Command::Erase,
            Command::PaintRoom,
            Command::PaintInside,
            Command::PaintOutside,
            Command::PaintRaise,
            Command::PaintLower,
            Command::PaintHeight,
        ][self as usize]
    }
}

/// The active tool and its options.
pub struct ToolSettings {
    pub edit_mode: EditMode,
    pub tool: Tool,
    pub brush_mode: BrushMode,
    /// The width of the brush and line tools, in cells.
    pub brush_size: i32,
    /// The floor height that `BrushMode::Height` paints, in meters.
    pub height: f64,
    /// The marker set that the marker tool adds to.
    pub marker_name: String,
}

impl Default for ToolSettings {
    fn default() -> Self {
        Self {
            edit_mode: EditMode::PostEdit,
            tool: Tool::Select,
            brush_mode: BrushMode::Floor,
            brush_size: 1,
            height: 1.0,
            marker_name: "Marker".into(),
        }
    }
}

impl ToolSettings {
    pub const MAX_BRUSH_SIZE: i32 = 64;

    /// Returns the commands that select the active edit mode, tool and brush mode.
    pub fn list_active_commands(&self) -> [Command; 3] {
        [self.edit_mode.to_command(), self.tool.to_command(), self.brush_mode.to_command()]
    }

    /// Selects the edit mode, tool or brush mode of `command`. Any of the other two settings that is
    /// incompatible with the selection is changed too.
    pub fn apply_command(&mut self, command: Command) {
        if let Some(tool) = Tool::ALL.into_iter().find(|tool| tool.to_command() == command) {
            self.tool = tool;
        } else if let Some(brush_mode) =
            BrushMode::ALL.into_iter().find(|brush_mode| brush_mode.to_command() == command)
        {
            self.brush_mode = brush_mode;
            self.tool = if self.tool.is_painting_tool() { self.tool } else { Tool::Brush };
            self.edit_mode = if self.edit_mode.list_supported_brush_modes().contains(&brush_mode) {
                self.edit_mode
            } else {
                EditMode::Guide
            };
        } else if let Some(mode) = EditMode::ALL.into_iter().find(|mode| mode.to_command() == command) {
            self.edit_mode = mode;
            self.brush_mode = if mode.list_supported_brush_modes().contains(&self.brush_mode) {
                self.brush_mode
            } else {
                BrushMode::Floor
            };
        }
    }

    pub fn adjust_brush_size(&mut self, delta: i32) {
        self.brush_size = (self.brush_size + delta).clamp(1, Self::MAX_BRUSH_SIZE);
    }
}
