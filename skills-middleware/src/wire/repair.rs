//! Makes a body readable that servers accept and a strict parser does not.
//!
//! JavaScript leaves half a surrogate pair when it cuts an emoji, and a tool may return a number of
//! any length. Unread, one such turn would cost a conversation its skills for good, and let forged
//! tags through.

const REPLACEMENT: &[u8; 6] = br"\ufffd";
/// The parser refuses a number that is not much longer.
const LONGEST_NUMBER: usize = 4000;

/// A copy with stand-ins of the same length, so that a place in it is a place in `body`.
pub(crate) fn repaired(body: &[u8]) -> Vec<u8> {
    let mut copy = Vec::with_capacity(body.len());
    for chunk in body.utf8_chunks() {
        copy.extend_from_slice(chunk.valid().as_bytes());
        copy.extend(chunk.invalid().iter().map(|_| b'?'));
    }
    let (mut at, mut is_in_string) = (0, false);
    while let Some(&byte) = copy.get(at) {
        is_in_string ^= byte == b'"';
        at += match byte {
            b'\\' => repair_escape(&mut copy[at..]),
            b'0'..=b'9' if !is_in_string => repair_number(&mut copy[at..]),
            _ => 1,
        };
    }
    copy
}

/// Returns how many bytes it has dealt with.
fn repair_escape(json: &mut [u8]) -> usize {
    let length = REPLACEMENT.len();
    match (code_unit(json), json.get(length..).and_then(code_unit)) {
        // A whole surrogate pair.
        (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => return 2 * length,
        (Some(0xD800..=0xDFFF), _) => json[..length].copy_from_slice(REPLACEMENT),
        _ => {}
    }
    2
}

/// Returns the length of the number.
fn repair_number(json: &mut [u8]) -> usize {
    let is_part = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-');
    let length = json.iter().take_while(is_part).count();
    if length > LONGEST_NUMBER {
        json[1..length].fill(b' ');
    }
    length
}

/// The UTF-16 code unit of the `\uXXXX` that `json` starts with.
pub(super) fn code_unit(json: &[u8]) -> Option<u32> {
    let digits = json.strip_prefix(br"\u")?.get(..4)?;
    u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
