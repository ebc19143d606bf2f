//! Distinct texts, each stored once and known by a small number.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// Code 0 is always the blank text.
#[derive(Clone)]
pub struct Dictionary {
    text: String,
    /// Code `c` is `text[bounds[c]..bounds[c + 1]]`.
    bounds: Vec<u32>,
    /// Each code with its hash, so that growing the table reads no text.
    index: HashTable<(u32, u32)>,
}

impl Default for Dictionary {
    fn default() -> Self {
        Self { text: String::new(), bounds: vec![0, 0], index: HashTable::new() }
    }
}

impl Dictionary {
    pub const BLANK: u32 = 0;

    #[inline(always)]
    pub fn intern(&mut self, text: &str) -> u32 {
        if text.is_empty() {
            return Self::BLANK;
        }
        let hash = short_hash(text);
        self.lookup(text, hash).unwrap_or_else(|| self.insert(text, hash))
    }

    #[inline(never)]
    fn insert(&mut self, text: &str, hash: u32) -> u32 {
        let code = self.len() as u32;
        self.text.push_str(text);
        self.bounds.push(self.text.len() as u32);
        self.index.insert_unique(widen(hash), (code, hash), |&(_, hash)| widen(hash));
        code
    }

    pub fn code(&self, text: &str) -> Option<u32> {
        if text.is_empty() { Some(Self::BLANK) } else { self.lookup(text, short_hash(text)) }
    }

    pub fn get(&self, code: u32) -> &str {
        &self.text[self.range(code)]
    }

    /// Counts the blank, so it is never zero.
    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    /// In the order of their codes.
    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|code| self.get(code))
    }

    /// Puts codes in the order of their texts.
    pub fn sort(&self, codes: &mut [u32]) {
        let bytes = |code: u32| &self.text.as_bytes()[self.range(code)];
        let Some(&first) = codes.first() else { return };
        let shared = codes.iter().fold(bytes(first).len(), |shared, &code| {
            bytes(first)[..shared].iter().zip(bytes(code)).take_while(|(a, b)| a == b).count()
        });
        // The first eight bytes that can differ settle most comparisons without reading the text.
        let key = |code: u32| {
            let (mut key, rest) = ([0; 8], &bytes(code)[shared..]);
            key.iter_mut().zip(rest).for_each(|(slot, &byte)| *slot = byte);
            u64::from_be_bytes(key)
        };
        let mut keyed: Vec<(u64, u32)> = codes.iter().map(|&code| (key(code), code)).collect();
        keyed.sort_unstable_by_key(|&(key, _)| key);
        for tied in keyed.chunk_by_mut(|a, b| a.0 == b.0) {
            tied.sort_unstable_by_key(|&(_, code)| bytes(code));
        }
        codes.iter_mut().zip(keyed).for_each(|(slot, (_, code))| *slot = code);
    }

    #[inline]
    fn range(&self, code: u32) -> std::ops::Range<usize> {
        self.bounds[code as usize] as usize..self.bounds[code as usize + 1] as usize
    }

    #[inline(always)]
    fn lookup(&self, text: &str, hash: u32) -> Option<u32> {
        let same = |&(code, other): &(u32, u32)| {
            other == hash && are_equal(&self.text.as_bytes()[self.range(code)], text.as_bytes())
        };
        self.index.find(widen(hash), same).map(|&(code, _)| code)
    }
}

/// As `==`, which in wasm is a call that compares one byte at a time.
#[inline(always)]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && if a.len() <= 16 { ends(a) == ends(b) } else { a == b }
}

/// Up to eight bytes from each end, which with the length tell apart all texts of up to sixteen.
#[inline(always)]
fn ends(bytes: &[u8]) -> (u64, u64) {
    if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u64::from_le_bytes(head), u64::from_le_bytes(tail))
    } else if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u32::from_le_bytes(head).into(), u32::from_le_bytes(tail).into())
    } else {
        (bytes.iter().fold(0, |head, &byte| head << 8 | u64::from(byte)), 0)
    }
}

#[inline(always)]
fn short_hash(text: &str) -> u32 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    if text.len() > 16 {
        return FixedState::default().hash_one(text) as u32;
    }
    // The same two words as the comparison reads, and only multiplications that wasm has.
    let (head, tail) = ends(text.as_bytes());
    let mix = |hash: u64, word: u64| (hash ^ hash >> 32 ^ word).wrapping_mul(ODD);
    (mix(mix(mix(0, head), tail), text.len() as u64) >> 32) as u32
}

/// The table takes its tag from the top bits of a `usize`, of either width.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
