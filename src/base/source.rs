//! Text that a user gave us, and places in it that an error can point at.

use std::io::Read;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};

use crate::base::error::Error;

/// A file's text, or one argument of the command line.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Counting lines anew for each of a large file's problems would take minutes.
    line_ends: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), line_ends: OnceLock::new() })
    }

    /// Takes a file's bytes in any of the encodings that Windows editors save.
    pub fn decode(name: impl Into<String>, bytes: Vec<u8>) -> Arc<Self> {
        Self::decode_keeping(name, bytes).0
    }

    /// Also tells the encoding, in which a changed copy of the file can be written.
    pub fn decode_keeping(name: impl Into<String>, bytes: Vec<u8>) -> (Arc<Self>, Encoding) {
        let (text, encoding) = decode(bytes);
        (Self::new(name, text), encoding)
    }

    pub fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end.max(start));
        Place { source: Arc::clone(self), span: start..end }
    }
}

/// How a file's bytes stand for its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16LeWithBom,
    Utf16Be,
    Utf16BeWithBom,
    Windows1252,
}

impl Encoding {
    /// Text that was decoded gives the same bytes again, unless they were broken Unicode.
    /// A character that Windows-1252 lacks is written as an HTML entity.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let has_bom =
            matches!(self, Self::Utf8WithBom | Self::Utf16LeWithBom | Self::Utf16BeWithBom);
        let text = if has_bom { format!("\u{feff}{text}") } else { text.to_owned() };
        let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        match self {
            Self::Utf8 | Self::Utf8WithBom => text.into_bytes(),
            Self::Utf16Le | Self::Utf16LeWithBom => wide(u16::to_le_bytes),
            Self::Utf16Be | Self::Utf16BeWithBom => wide(u16::to_be_bytes),
            Self::Windows1252 => WINDOWS_1252.encode(&text).0.into_owned(),
        }
    }
}

fn decode(bytes: Vec<u8>) -> (String, Encoding) {
    match bytes.as_slice() {
        [0xef, 0xbb, 0xbf, ..] => (transcode(&bytes, UTF_8), Encoding::Utf8WithBom),
        [0xff, 0xfe, ..] => (transcode(&bytes, UTF_16LE), Encoding::Utf16LeWithBom),
        [0xfe, 0xff, ..] => (transcode(&bytes, UTF_16BE), Encoding::Utf16BeWithBom),
        // Our formats open with an ASCII character, whose other half in UTF-16 is zero.
        [1..=0x7f, 0, ..] => (transcode(&bytes, UTF_16LE), Encoding::Utf16Le),
        [0, 1..=0x7f, ..] => (transcode(&bytes, UTF_16BE), Encoding::Utf16Be),
        _ => match String::from_utf8(bytes) {
            Ok(text) => (text, Encoding::Utf8),
            Err(other) => (transcode(other.as_bytes(), WINDOWS_1252), Encoding::Windows1252),
        },
    }
}

/// As a stream, since decoding at once reserves three times the size of the file.
fn transcode(bytes: &[u8], encoding: &'static encoding_rs::Encoding) -> String {
    let mut text = String::with_capacity(bytes.len());
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .strip_bom(true)
        .build(bytes)
        .read_to_string(&mut text)
        .expect("a decoder that reads from memory gives UTF-8");
    text
}

/// A stretch of a [`Source`].
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.span == other.span
    }
}

impl Place {
    pub fn line(&self) -> usize {
        let Source { text, line_ends, .. } = &*self.source;
        let ends = line_ends.get_or_init(|| text.match_indices('\n').map(|(at, _)| at).collect());
        ends.partition_point(|&end| end < self.span.start) + 1
    }

    pub fn column(&self) -> usize {
        self.source.text[..self.span.start].chars().rev().take_while(|&c| c != '\n').count() + 1
    }

    pub fn file_and_line(&self) -> String {
        format!("line {} of {}", self.line(), self.source.name)
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self)
    }
}

/// A value, and where the user wrote it.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub place: Place,
}

impl<T> Located<T> {
    /// Another value that comes from the same place.
    pub fn with<U>(&self, value: U) -> Located<U> {
        Located { value, place: self.place.clone() }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.place.error(message)
    }
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

pub type Text = Located<String>;

impl Text {
    /// Text that stands alone, such as an argument or one of a model's defaults.
    pub fn standalone(origin: &str, text: &str) -> Self {
        Self { value: text.to_owned(), place: Source::new(origin, text).place(0..text.len()) }
    }

    /// Text that a task gives, and no file.
    pub fn argument(text: &str) -> Self {
        Self::standalone("command line", text)
    }

    /// A part of the text. Where escapes make the file differ from it, the place stays the whole.
    pub fn part(&self, span: Range<usize>) -> Self {
        let place = match self.place.text().find(&self.value) {
            Some(quotes) => {
                let start = self.place.span.start + quotes;
                self.place.source.place(start + span.start..start + span.end)
            }
            None => self.place.clone(),
        };
        Self { value: self.value[span].to_owned(), place }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text_and_its_bytes_again() {
        let text = "title = 'Café'";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            text.as_bytes().to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", little.as_slice()].concat(),
            [b"\xfe\xff", big.as_slice()].concat(),
            little,
            big,
            b"title = 'Caf\xe9'".to_vec(),
        ] {
            let (decoded, encoding) = decode(bytes.clone());
            assert_eq!(decoded, text);
            assert_eq!(encoding.encode(text), bytes);
        }
        let every_byte: Vec<u8> = (0..=u8::MAX).rev().skip(2).chain([0xfe, 0xff]).collect();
        let (decoded, encoding) = decode(every_byte.clone());
        assert_eq!(encoding.encode(&decoded), every_byte);
    }
}
