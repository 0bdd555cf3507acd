//! The editor's commands, with their menus, labels, shortcuts and help texts.

use std::collections::HashSet;

use eframe::egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

const NO_MODIFIERS: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

/// Expands to the platform's name for [`Modifiers::COMMAND`], as a literal for `concat!`.
#[cfg(target_os = "macos")]
macro_rules! command_key_name {
    () => {
        "Cmd"
    };
}
#[cfg(not(target_os = "macos"))]
macro_rules! command_key_name {
    () => {
        "Ctrl"
    };
}

pub(crate) use command_key_name;

/// Defines [`Command`] from a table of menus. Each entry is `Variant "label" [MODIFIERS + Key], "help";`.
macro_rules! commands {
    ($($menu:literal: [$($group:tt),+],)+) => {
        commands!(@flat $($menu $($group)+;)+);
    };
    (@flat $($menu:literal $({ $($command:ident $label:literal $($modifiers:ident + $key:ident)?, $help:expr;)+ })+;)+) => {
        /// An action that a menu item, a button or a keyboard shortcut can trigger.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Command {
            $($($($command,)+)+)+
        }

        impl Command {
            /// The title and the command groups of each menu, in display order.
            pub const MENUS: &[(&str, &[&[Self]])] = &[$(($menu, &[$(&[$(Self::$command),+]),+])),+];

            pub fn label(self) -> &'static str {
                match self { $($($(Self::$command => $label,)+)+)+ }
            }

            pub fn help(self) -> &'static str {
                match self { $($($(Self::$command => $help,)+)+)+ }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self { $($($(Self::$command => None$(.or(Some(KeyboardShortcut::new($modifiers, Key::$key))))?,)+)+)+ }
            }
        }
    };
}

commands! {
    "File": [
        {
            New "New" CTRL + N, "Start again from the default cave";
            ShowPresets "Presets…" CTRL + P, "Start from a built-in preset or one of your own";
            Open "Open…" CTRL + O, "Open a preset, an exported .glb or a plan drawn as .txt or .png";
        },
        {
            Save "Save" CTRL + S, "Save the settings and paint as a preset";
            SaveAs "Save As…" CTRL_SHIFT + S, "Save as another preset";
        },
        {
            Export "Export…" CTRL + E, "Write a .glb for Blender, Unity or Godot, or another format";
            LiveExport "Live Export" CTRL_SHIFT + E, "Rewrite a .glb after each change, so that other programs follow along";
            WriteBlenderAddon "Write Blender Add-on…", "Write the extension that reloads a level in Blender when its file changes";
        },
        {
            TogglePathPrompt "Type File Paths", "Ask for paths in this window, and not with the system's file dialog";
            Quit "Quit" CTRL + Q, "Close the editor";
        }
    ],
    "Edit": [
        {
            Undo "Undo" CTRL + Z, "Take back the last change";
            Redo "Redo" CTRL_SHIFT + Z, "Make the undone change again";
        },
        {
            RandomizeSeed "Reroll" NO_MODIFIERS + R, "Try a random seed";
        },
        {
            Rotate "Turn" NO_MODIFIERS + Y, "Turn the selected area, marker or stairwell clockwise";
            Flip "Flip" NO_MODIFIERS + I, "Mirror the selected area, left for right";
            Duplicate "Duplicate" CTRL + D, concat!("Copy the selected area. Or drag it with ", command_key_name!(), " held");
            Delete "Delete" NO_MODIFIERS + Delete, "Remove the selected marker, or fill the selected area with wall";
        },
        {
            ClearTouchups "Clear Touch-ups", "Take back every touch-up, and every marker moved by hand";
            ClearGuides "Clear Guides", "Erase all guides and kept areas";
        }
    ],
    "Paint": [
        {
            TouchupMode "Touch-up" NO_MODIFIERS + C, "Paint on the finished level. Nothing else changes";
            GuideMode "Guide" NO_MODIFIERS + D, "Paint before the digging. The whole level is dug again, round what you paint";
        },
        {
            MoveTool "Move" NO_MODIFIERS + V, "Drag Start, Goal, markers or the plan itself. Click a room to give it a role";
            SelectAreaTool "Select Area" NO_MODIFIERS + A, "Drag over a part, and then move, copy, turn or flip it";
            BrushTool "Brush" NO_MODIFIERS + B, "Paint freehand. Click the outer wall, or a thin wall, to open or close it";
            LineTool "Line" NO_MODIFIERS + L, "Drag out a straight line";
            RectangleTool "Rectangle" NO_MODIFIERS + U, "Drag out a filled rectangle";
            EllipseTool "Ellipse" NO_MODIFIERS + O, "Drag out a filled ellipse";
            FillTool "Fill" NO_MODIFIERS + G, "Paint a whole stretch of floor or wall";
            LockAreaTool "Keep Area" NO_MODIFIERS + K, "Drag over a part to keep it through rerolls. Nothing changes until then";
            MarkerTool "Marker" NO_MODIFIERS + M, "Click to place a marker";
            SaveRoomTool "Save Room" NO_MODIFIERS + J, "Drag over a part to save it as a room of your own, to be placed at random";
        },
        {
            PaintFloor "Floor" NO_MODIFIERS + Num1, "Paint floor, which gets connected";
            PaintWall "Wall" NO_MODIFIERS + Num2, "Paint wall, which no tunnel passes";
            PaintInside "Add Shape" NO_MODIFIERS + Num3, "Add to the level's shape";
            PaintOutside "Cut Shape" NO_MODIFIERS + Num4, "Cut away from the level's shape";
            Erase "Erase" NO_MODIFIERS + Num5, "Erase touch-ups, or guides and kept areas";
            PaintRoom "Room" NO_MODIFIERS + Num6, "Paint a room, which can have doors and a role. It is a guide";
            PaintRaise "Raise" NO_MODIFIERS + E, "Raise the floor by one terrace. Stairs or slopes follow";
            PaintLower "Lower" NO_MODIFIERS + Q, "Lower the floor by one terrace. Stairs or slopes follow";
            PaintHeight "Set Height" NO_MODIFIERS + T, "Paint floor at one height. Stairs or slopes follow";
        },
        {
            DecreaseBrushSize "Smaller Brush" NO_MODIFIERS + OpenBracket, "Narrow the brush and the line";
            IncreaseBrushSize "Larger Brush" NO_MODIFIERS + CloseBracket, "Widen the brush and the line";
        }
    ],
    "View": [
        {
            MapOnly "Plan" CTRL + Num1, "Fill the window with the plan";
            BothViews "Both" CTRL + Num2, "Show the plan beside the 3D view";
            SceneOnly "3D" CTRL + Num3, "Fill the window with the 3D view";
            ToggleGallery "Seeds" CTRL + G, "Browse, sort and filter many seeds";
        },
        {
            FrameAll "Frame All" NO_MODIFIERS + F, "Fit the whole level in both views";
            TopView "Top View" NO_MODIFIERS + Num7, "Look straight down, without perspective";
        },
        {
            StoreyUp "Storey Above" NO_MODIFIERS + PageUp, "Show and paint the next storey up";
            StoreyDown "Storey Below" NO_MODIFIERS + PageDown, "Show and paint the next storey down";
            ToggleExplodedView "Pull Apart" NO_MODIFIERS + X, "Show all storeys in 3D, far apart. Otherwise those above are cut away";
            ShowStoreyBelow "Ghost of Storey Below", "Let the storey below show faintly through the plan";
        },
        {
            ShowRoute "Route", "Show the way from Start to Goal";
            ShowMarkers "Markers", "Show Start, Goal and the markers";
            ShowPaint "Painted Areas" NO_MODIFIERS + H, "Stripe what is painted or kept";
            ShowLegend "Legend", "Name the plan's colours";
            ShowTextures "Textures", "Show the textures";
            ShowShadows "Shadows", "Show the sun's shadows";
            ShowWireframe "Wireframe" NO_MODIFIERS + Z, "Show the triangles";
            ShowScaleFigure "Figure", "Stand a 1.8 m figure at Start, for scale";
        },
        {
            LightTheme "Light Theme", "Switch between light and dark";
        }
    ],
    "Play": [
        {
            TogglePlayback "Watch It Dig" NO_MODIFIERS + Space, "Play or pause the digging";
            StepBackward "Step Back" NO_MODIFIERS + Comma, "Go back one beat";
            StepForward "Step On" NO_MODIFIERS + Period, "Go on one beat";
            ToggleLooping "Loop", "Dig a new seed each time the level is finished";
            StopPlayback "Stop Watching" NO_MODIFIERS + Escape, "Go back to the finished plan";
        },
        {
            StartWalking "Walk" NO_MODIFIERS + W, "Walk through the level from Start. Right-click the plan to start anywhere";
        }
    ],
    "Help": [
        {
            ShowShortcuts "Shortcuts" NO_MODIFIERS + F1, "List every command and gesture";
            ShowManual "Manual" SHIFT + F1, "Read how Anahori works";
            ShowAbout "About Anahori", "Show the version and the licence";
        }
    ],
}

/// The sets of enabled and checked commands for one frame.
#[derive(Default)]
pub struct CommandStates {
    pub enabled: HashSet<Command>,
    pub checked: HashSet<Command>,
}

impl Command {
    /// Iterates over all commands in menu order.
    pub fn iter_all() -> impl Iterator<Item = Self> {
        Self::MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten().copied())
    }

    /// Returns the commands whose shortcuts were pressed in this frame. While a text field has focus, only
    /// Save, Save As, Export and Quit are returned.
    pub fn read_pressed(context: &Context) -> Vec<Self> {
        let is_typing = context.text_edit_focused();
        let is_allowed = |command: &Self| {
            !is_typing || matches!(command, Self::Save | Self::SaveAs | Self::Export | Self::Quit)
        };
        let find_command = |event: &Event| {
            let Event::Key { key, pressed: true, modifiers, .. } = *event else { return None };
            let matches_event = |shortcut: KeyboardShortcut| {
                shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
            };
            // Alternative shortcuts that are common in other programs.
            let aliases = [
                (CTRL, Key::Y, Self::Redo),
                (NO_MODIFIERS, Key::Home, Self::FrameAll),
                (NO_MODIFIERS, Key::Backspace, Self::Delete),
            ];
            let aliases =
                aliases.map(|(modifiers, key, command)| (KeyboardShortcut::new(modifiers, key), command));
            let shortcuts = Self::iter_all().filter_map(|command| Some((command.shortcut()?, command)));
            shortcuts
                .chain(aliases)
                .find(|(shortcut, _)| matches_event(*shortcut))
                .map(|(_, command)| command)
        };
        context.input(|input| input.events.iter().filter_map(find_command).filter(is_allowed).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use eframe::egui::ModifierNames;

    use super::{CTRL, Command};

    #[test]
    fn help_text_uses_platform_command_key_name() {
        let expected = ModifierNames::NAMES.format(&CTRL, cfg!(target_os = "macos"));
        assert!(Command::Duplicate.help().ends_with(&format!("with {expected} held")));
    }

    #[test]
    fn source_has_no_hard_coded_modifier_names() {
        let egui_names = ModifierNames::NAMES;
        let modifier_names = [egui_names.ctrl, egui_names.mac_cmd, egui_names.alt];
        let mut pending_paths = vec![PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("src")];
        let mut matching_lines = Vec::new();
        while let Some(path) = pending_paths.pop() {
            if path.is_dir() {
                pending_paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let source = std::fs::read_to_string(&path).unwrap();
                let code_lines = source.lines().map(str::trim).filter(|line| !line.starts_with("//"));
                let has_modifier_name = |line: &&str| {
                    line.split(|c: char| !c.is_alphabetic()).any(|word| modifier_names.contains(&word))
                };
                matching_lines.extend(code_lines.filter(has_modifier_name).map(str::to_owned));
            }
        }
        // Only the two definitions of `command_key_name!` may contain a modifier name.
        assert_eq!(matching_lines, [egui_names.mac_cmd, egui_names.ctrl].map(|name| format!("{name:?}")));
    }

    #[test]
    fn shortcuts_and_labels_are_unique() {
        for (index, command) in Command::iter_all().enumerate() {
            for other_command in Command::iter_all().take(index) {
                assert!(
                    command.shortcut().is_none() || command.shortcut() != other_command.shortcut(),
                    "{command:?} and {other_command:?}"
                );
                assert_ne!(command.label(), other_command.label());
            }
        }
    }
}
