//! Recognises an ISO 8601 calendar date, with or without a time.

pub(super) fn is_iso_8601(text: &str) -> bool {
    match text.split_once(['T', 't', ' ']) {
        Some((date, time)) => is_date(date) && is_time(time),
        None => is_date(text),
    }
}

fn is_date(text: &str) -> bool {
    let Some((century, rest)) = text.split_at_checked(2) else {
        return false;
    };
    let (Some(&[century]), Some(&[year, month, day])) =
        (pairs(century, '-').as_deref(), pairs(rest, '-').as_deref())
    else {
        return false;
    };
    let is_leap = if year == 0 {
        century % 4 == 0
    } else {
        year % 4 == 0
    };
    let days = match month {
        2 => 28 + u8::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1..=12).contains(&month) && (1..=days).contains(&day)
}

fn is_time(text: &str) -> bool {
    let local = text.strip_suffix(['Z', 'z']).map(|local| (local, "00"));
    let (local, zone) = local
        .or(text.split_once(['+', '-']))
        .unwrap_or((text, "00"));
    let (clock, fraction) = local
        .trim_end()
        .split_once(['.', ','])
        .unwrap_or((local.trim_end(), "0"));
    let is_clock = |text| {
        matches!(
            pairs(text, ':').as_deref(),
            Some([0..24] | [0..24, 0..60] | [0..24, 0..60, 0..=60])
        )
    };
    is_clock(clock)
        && is_clock(zone)
        && !fraction.is_empty()
        && fraction.bytes().all(|byte| byte.is_ascii_digit())
}

/// Numbers of two digits, which follow one another directly or after `separator`.
fn pairs(text: &str, separator: char) -> Option<Vec<u8>> {
    let number = |digits: &[u8]| match *digits {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => Some((tens - b'0') * 10 + (ones - b'0')),
        _ => None,
    };
    if text.contains(separator) {
        text.split(separator)
            .map(|part| number(part.as_bytes()))
            .collect()
    } else {
        text.as_bytes().chunks(2).map(number).collect()
    }
}
