//! Makes a body readable whose strings are not quite Unicode.
//!
//! JavaScript leaves half a surrogate pair when it cuts an emoji, and servers accept it. Unread, one
//! such turn would cost a conversation its skills for good, and let forged tags through.

use std::ops::RangeInclusive;

const HIGH: RangeInclusive<u16> = 0xD800..=0xDBFF;
const LOW: RangeInclusive<u16> = 0xDC00..=0xDFFF;
const REPLACEMENT: &[u8; 6] = br"\ufffd";

/// A copy with stand-ins of the same length, so that a place in it is a place in `body`.
pub(super) fn mended(body: &[u8]) -> Vec<u8> {
    let mut copy = Vec::with_capacity(body.len());
    for chunk in body.utf8_chunks() {
        copy.extend_from_slice(chunk.valid().as_bytes());
        copy.extend(chunk.invalid().iter().map(|_| b'?'));
    }
    let mut escape_end = 0;
    for at in memchr::memchr_iter(b'\\', body) {
        if at < escape_end {
            continue;
        }
        let next = at + REPLACEMENT.len();
        escape_end = at + 2;
        if is_escape_of(HIGH, &body[at..]) && is_escape_of(LOW, &body[next..]) {
            escape_end = next + REPLACEMENT.len();
        } else if is_escape_of(HIGH, &body[at..]) || is_escape_of(LOW, &body[at..]) {
            copy[at..next].copy_from_slice(REPLACEMENT);
        }
    }
    copy
}

/// Whether `json` starts with the `\uXXXX` of one of these code units.
fn is_escape_of(units: RangeInclusive<u16>, json: &[u8]) -> bool {
    let digits = json.strip_prefix(br"\u").and_then(|rest| rest.get(..4));
    let unit = digits.and_then(|it| u16::from_str_radix(str::from_utf8(it).ok()?, 16).ok());
    unit.is_some_and(|unit| units.contains(&unit))
}
