//! A column's cells, held compactly.

use std::rc::Rc;

use super::{Dictionary, TimeColumn};

pub enum Column {
    Text(TextColumn),
    Time(TimeColumn),
    /// It has no role, and too many values to describe a customer.
    Skipped,
}

impl Column {
    pub fn as_text(&self) -> Option<&TextColumn> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

pub struct TextColumn {
    pub values: Rc<Dictionary>,
    codes: Codes,
}

/// Most columns have few values, and a byte a row is enough.
enum Codes {
    Narrow(Vec<u8>),
    Wide(Vec<u32>),
}

impl TextColumn {
    #[inline]
    pub fn code(&self, row: usize) -> u32 {
        match &self.codes {
            Codes::Narrow(codes) => codes[row].into(),
            Codes::Wide(codes) => codes[row],
        }
    }

    pub fn get(&self, row: usize) -> &str {
        self.values.get(self.code(row))
    }
}

pub(super) struct TextColumnBuilder {
    pub values: Dictionary,
    codes: Codes,
}

impl TextColumnBuilder {
    pub fn new() -> Self {
        Self { values: Dictionary::default(), codes: Codes::Narrow(Vec::new()) }
    }

    #[inline(always)]
    pub fn push(&mut self, text: &str) {
        let code = self.values.intern(text);
        match (&mut self.codes, u8::try_from(code)) {
            (Codes::Wide(codes), _) => codes.push(code),
            (Codes::Narrow(codes), Ok(code)) => codes.push(code),
            (Codes::Narrow(codes), Err(_)) => {
                self.codes = Codes::Wide(codes.iter().map(|&narrow| narrow.into()).chain([code]).collect());
            }
        }
    }

    pub fn reserve(&mut self, rows: usize) {
        match &mut self.codes {
            Codes::Narrow(codes) => codes.reserve_exact(rows),
            Codes::Wide(codes) => codes.reserve_exact(rows),
        }
    }

    pub fn finish(self) -> TextColumn {
        TextColumn { values: Rc::new(self.values), codes: self.codes }
    }
}
