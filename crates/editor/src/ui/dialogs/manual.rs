//! The manual viewer, which parses and renders the manual's Markdown pages.

use anahori::internal::MANUAL;
use eframe::egui::{Frame, Label, RichText, ScrollArea, Ui, vec2};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// A run of text with one style.
#[derive(Clone, Default)]
struct TextSpan {
    text: String,
    is_code: bool,
    is_strong: bool,
    /// The index in `MANUAL` of the link's target page, or `None` if the span does not link to a manual page.
    linked_page: Option<usize>,
}

enum MarkdownBlock {
    Heading(HeadingLevel, Vec<TextSpan>),
    Text(Vec<TextSpan>),
    Code(Vec<TextSpan>),
    /// Rows of cells, with the header row first.
    Table(Vec<Vec<Vec<TextSpan>>>),
}

pub struct ManualViewer {
    page_index: usize,
    blocks: Vec<MarkdownBlock>,
}

impl ManualViewer {
    pub fn open(page_index: usize) -> Self {
        Self { page_index, blocks: parse_blocks(MANUAL[page_index].1) }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        let size = (ui.ctx().content_rect().size() - vec2(100.0, 100.0)).min(vec2(1000.0, 900.0));
        let mut requested_page = None;
        ui.set_width(size.x);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(210.0);
                for (index, (_, text)) in MANUAL.iter().enumerate() {
                    let title = text.lines().next().unwrap_or_default().trim_start_matches("# ");
                    if ui.selectable_label(index == self.page_index, title).clicked() {
                        requested_page = Some(index);
                    }
                }
            });
            let scroll_area = ScrollArea::vertical()
                .id_salt(self.page_index)
                .auto_shrink(false)
                .min_scrolled_height(size.y)
                .max_height(size.y);
            scroll_area.show(ui, |ui| {
                ui.vertical(|ui| {
                    self.blocks.iter().for_each(|block| show_block(ui, block, &mut requested_page))
                })
            });
        });
        if let Some(page_index) = requested_page {
            *self = Self::open(page_index);
        }
    }
}

/// Parses `markdown` into a flat list of blocks. List items become text blocks with a bullet or number
/// prefix.
fn parse_blocks(markdown: &str) -> Vec<MarkdownBlock> {
    let (mut blocks, mut spans, mut rows, mut cells) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut style, mut next_number) = (TextSpan::default(), None);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let mut push_span =
            |text: &str, is_code| spans.push(TextSpan { text: text.to_owned(), is_code, ..style.clone() });
        match event {
            Event::Text(text) => push_span(&text, false),
            Event::Code(text) => push_span(&text, true),
            Event::SoftBreak => push_span(" ", false),
            Event::InlineHtml(_) => push_span("\n", false),
            Event::Start(Tag::List(first_number)) => next_number = first_number,
            Event::Start(Tag::Item) => {
                push_span(&next_number.map_or("•  ".to_owned(), |number| format!("{number}.  ")), false);
                next_number = next_number.map(|number| number + 1);
            }
            Event::Start(Tag::Strong | Tag::TableHead) => style.is_strong = true,
            Event::End(TagEnd::Strong) => style.is_strong = false,
            Event::Start(Tag::Link { dest_url, .. }) => {
                style.linked_page = MANUAL.iter().position(|(file_name, _)| dest_url.starts_with(file_name))
            }
            Event::End(TagEnd::Link) => style.linked_page = None,
            Event::End(TagEnd::Heading(level)) => {
                blocks.push(MarkdownBlock::Heading(level, std::mem::take(&mut spans)))
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item) if !spans.is_empty() => {
                blocks.push(MarkdownBlock::Text(std::mem::take(&mut spans)))
            }
            Event::End(TagEnd::CodeBlock) => blocks.push(MarkdownBlock::Code(std::mem::take(&mut spans))),
            Event::End(TagEnd::TableCell) => cells.push(std::mem::take(&mut spans)),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                rows.push(std::mem::take(&mut cells));
                style.is_strong = false;
            }
            Event::End(TagEnd::Table) => blocks.push(MarkdownBlock::Table(std::mem::take(&mut rows))),
            _ => {}
        }
    }
    blocks
}

fn to_plain_text(spans: &[TextSpan]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

/// Shows `block`. Clicking a link writes its target page index to `requested_page`.
fn show_block(ui: &mut Ui, block: &MarkdownBlock, requested_page: &mut Option<usize>) {
    match block {
        MarkdownBlock::Heading(level, spans) => {
            ui.add_space(6.0);
            ui.label(RichText::new(to_plain_text(spans)).strong().size(if *level == HeadingLevel::H1 {
                22.0
            } else {
                16.0
            }));
        }
        MarkdownBlock::Text(spans) => show_spans(ui, spans, requested_page),
        MarkdownBlock::Code(spans) => {
            let code =
                Label::new(RichText::new(to_plain_text(spans).trim_end()).monospace()).selectable(true);
            Frame::new()
                .fill(ui.visuals().extreme_bg_color)
                .corner_radius(4)
                .inner_margin(8)
                .show(ui, |ui| ui.add(code));
        }
        MarkdownBlock::Table(rows) => show_table(ui, rows, requested_page),
    }
    ui.add_space(4.0);
}

fn show_table(ui: &mut Ui, rows: &[Vec<Vec<TextSpan>>], requested_page: &mut Option<usize>) {
    // Long text wraps, so a column's width grows sublinearly with the length of its longest cell.
    let get_max_text_length =
        |column: usize| rows.iter().map(|row| to_plain_text(&row[column]).len()).fold(4, usize::max);
    let column_weights: Vec<_> =
        (0..rows[0].len()).map(|column| (get_max_text_length(column) as f32).powf(0.6)).collect();
    let width_per_weight = (ui.available_width() - 20.0 - 8.0 * column_weights.len() as f32)
        / column_weights.iter().sum::<f32>();
    for row in rows {
        ui.horizontal_top(|ui| {
            for (cell, weight) in row.iter().zip(&column_weights) {
                ui.vertical(|ui| {
                    ui.set_width(width_per_weight * weight);
                    show_spans(ui, cell, requested_page);
                });
            }
        });
        ui.separator();
    }
}

fn show_spans(ui: &mut Ui, spans: &[TextSpan], requested_page: &mut Option<usize>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        for span in spans {
            let text = RichText::new(&span.text);
            match span.linked_page {
                Some(page_index) => {
                    *requested_page = requested_page.or(ui.link(text).clicked().then_some(page_index))
                }
                None if span.is_code => _ = ui.label(text.monospace().strong()),
                None if span.is_strong => _ = ui.label(text.strong()),
                None => _ = ui.label(text),
            }
        }
    });
}
