//! Names that differ only in how they were typed.

use unicode_normalization::UnicodeNormalization;

fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// For showing: one Unicode form, single spaces and no invisible marks.
pub fn tidy(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    let visible: String =
        text.nfc().filter(|mark| !matches!(mark, '\0' | '\u{200b}' | '\u{feff}' | '\u{200e}' | '\u{200f}')).collect();
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// For comparing: as [`tidy`], and blind to letter case and width.
pub fn fold(text: &str) -> String {
    if is_plain(text) {
        return text.to_ascii_lowercase();
    }
    tidy(&text.nfkc().collect::<String>()).to_lowercase()
}

/// For matching headers: letters and digits only, so `Customer ID` is `customer_id`.
pub fn squash(text: &str) -> String {
    fold(text).chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// How exports write "no value".
#[inline]
pub fn is_missing(text: &str) -> bool {
    const MARKS: [&str; 12] = ["", "-", "--", "—", "null", "none", "nan", "na", "n/a", "#n/a", "\\n", "[]"];
    text.len() <= 4 && MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(text))
}

/// The items of a cell like `[12,15]`, as Yandex Metrica writes them.
pub fn list_items(text: &str) -> Option<impl Iterator<Item = &str>> {
    let inner = text.strip_prefix('[')?.strip_suffix(']')?;
    Some(inner.split(',').map(|item| item.trim_matches([' ', '\'', '"', '\\'])).filter(|item| !item.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_and_invisible_marks_do_not_make_a_new_name() {
        assert_eq!(["Paid Search\0\0", "\u{feff}Paid\u{a0} Search "].map(tidy), ["Paid Search"; 2]);
    }
}
