//! Writes a report as JSON, with what was said on standard error among its `notes`.
//!
//! The notes are added as the text goes by, since a report may be too large to hold, and its integers too long for
//! `serde_json::Value`.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter};

/// Writes one line. If the report is an object, it has `notes`: its own, and then these.
pub fn write(out: &mut dyn Write, report: &impl Serialize, notes: &[String]) -> io::Result<()> {
    let formatter = WithNotes {
        notes,
        depth: 0,
        key: String::new(),
        in_key: false,
        has_own: false,
        done: false,
    };
    report.serialize(&mut serde_json::Serializer::with_formatter(
        &mut *out, formatter,
    ))?;
    out.write_all(b"\n")
}

struct WithNotes<'n> {
    notes: &'n [String],
    /// How many objects and arrays are open.
    depth: usize,
    /// The latest key of the outermost object.
    key: String,
    in_key: bool,
    /// Whether the report has notes of its own.
    has_own: bool,
    /// Whether the notes are written.
    done: bool,
}

impl WithNotes<'_> {
    fn in_notes(&self) -> bool {
        self.depth == 2 && self.key == "notes"
    }

    fn write_notes<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        for (at, note) in self.notes.iter().enumerate() {
            CompactFormatter.begin_array_value(out, at == 0 && !self.has_own)?;
            note.serialize(&mut serde_json::Serializer::with_formatter(
                &mut *out, Printable,
            ))?;
        }
        self.done = true;
        Ok(())
    }
}

/// Also escapes the control characters that JSON allows in a string, and a terminal would obey.
struct Printable;

impl Formatter for Printable {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        mut text: &str,
    ) -> io::Result<()> {
        while let Some((at, control)) = text
            .char_indices()
            .find(|&(_, character)| grundy_render::text::is_control(character))
        {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}

impl Formatter for WithNotes<'_> {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if self.in_key {
            self.key += text;
        }
        Printable.write_string_fragment(out, text)
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        CompactFormatter.begin_object(out)
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if self.depth == 1 {
            self.key.clear();
            self.in_key = true;
        }
        CompactFormatter.begin_object_key(out, first)
    }

    fn end_object_key<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.in_key = false;
        Ok(())
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        if self.depth == 1 && !self.done {
            CompactFormatter.begin_object_key(out, self.key.is_empty())?;
            out.write_all(b"\"notes\":[")?;
            self.write_notes(out)?;
            out.write_all(b"]")?;
        }
        self.depth -= 1;
        CompactFormatter.end_object(out)
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        CompactFormatter.begin_array(out)
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.has_own |= self.in_notes();
        CompactFormatter.begin_array_value(out, first)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        if self.in_notes() {
            self.write_notes(out)?;
        }
        self.depth -= 1;
        CompactFormatter.end_array(out)
    }
}
