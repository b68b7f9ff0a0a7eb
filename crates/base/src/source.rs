//! Users' text, and places in it.

use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Error, Result, msg};

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        let narrow = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
        Self {
            start: narrow(start),
            end: narrow(end),
        }
    }

    /// The least span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }
}

/// A named text that errors can point into.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// A file's path, or what stands for one, such as `--p`.
    pub name: String,
    /// The text.
    pub text: String,
}

impl Source {
    /// A text under a name.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
        })
    }

    /// Reads and [`decode`]s a file of at most `limit` bytes.
    pub fn read(path: &Path, limit: u64) -> Result<Arc<Self>> {
        use std::io::Read;
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(limit.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(|cause| Error::input(msg!("cannot read {name}: {cause}", name, cause)))?;
        if bytes.len() as u64 > limit {
            let limit = crate::format_bytes(limit);
            return Err(Error::input(msg!(
                "{name} is larger than the limit of {limit}",
                name,
                limit
            )));
        }
        let text = decode(bytes).ok_or_else(|| {
            Error::input(msg!("{name} is not text in UTF-8, UTF-16 or GBK", name))
                .help(msg!("save it as UTF-8"))
        })?;
        Ok(Self::new(name, text))
    }

    /// The text of `span`; empty if it lies outside.
    pub fn slice(&self, span: Span) -> &str {
        self.text
            .get(span.start as usize..span.end as usize)
            .unwrap_or_default()
    }

    /// The line and column, both from 1, of a byte offset.
    pub fn line_and_column(&self, offset: u32) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset as usize)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (
            before.matches('\n').count() + 1,
            before[line_start..].chars().count() + 1,
        )
    }
}

/// Text as people save it: UTF-8, UTF-16 or GBK, with any line ends. The result has no byte-order mark, and `\n`.
pub fn decode(bytes: Vec<u8>) -> Option<String> {
    let strictly = |encoding: &'static Encoding, bytes: &[u8]| {
        encoding
            .decode_without_bom_handling_and_without_replacement(bytes)
            .map(|text| text.into_owned())
    };
    let text = if let Some((encoding, mark)) = Encoding::for_bom(&bytes) {
        strictly(encoding, &bytes[mark..])?
    } else if let Some(first_zero) = bytes.iter().position(|&byte| byte == 0) {
        // Only UTF-16 has zero bytes: the high halves of its ASCII characters.
        strictly(
            if first_zero % 2 == 1 {
                UTF_16LE
            } else {
                UTF_16BE
            },
            &bytes,
        )?
    } else {
        strictly(UTF_8, &bytes).or_else(|| strictly(GB18030, &bytes))?
    };
    if text.contains('\0') {
        return None;
    }
    Some(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_reads_as_the_clean_text() {
        let clean = "# \u{77f3}\u{5b50}\nstate n\n";
        let windows = clean.replace('\n', "\r\n");
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let forms = [
            [b"\xef\xbb\xbf", windows.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            little,
            big,
            GB18030.encode(clean).0.into_owned(),
            clean.replace('\n', "\r").into_bytes(),
        ];
        for form in forms {
            assert_eq!(decode(form).as_deref(), Some(clean));
        }
        assert_eq!(decode(vec![0, 0, 0xff, 0xff, 1]), None);
    }
}
