//! The library and the command line, judged from outside. One binary, so that it links once.

mod command_line;
mod corpus;
mod drawn;
mod ends;
mod faults;
mod formats;
mod heights;
mod importers;
mod input;
mod layouts;
mod locks;
mod manual;
mod markers;
mod mazes;
mod meshes;
mod obj;
mod oracle;
mod organic;
mod own_rooms;
mod painting;
mod pictures;
mod roles;
mod rooms;
mod shell;
mod support;
mod terrain;
