//! Small operations on text that several parsers share.

/// Each line without its end, and the offset at which it starts.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    text.split_terminator('\n').map(move |line| {
        let start = next;
        next += line.len() + 1;
        (start, line)
    })
}

/// Joins hard-wrapped lines.
pub(crate) fn unwrap_lines(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}

/// Removes quotes that enclose the whole of `text`, but not those of `"this" or "that"`.
pub(crate) fn unquote(text: &str) -> &str {
    let enclosed = |(open, close): (char, char)| {
        let inside = text.strip_prefix(open)?.strip_suffix(close)?;
        let closes_early = inside.split_once(close).is_some_and(|(before, after)| {
            let opens_another = before.ends_with([' ', '(']) || before.contains(open);
            !opens_another && after.starts_with([' ', ',', ':', ';', '.']) && after.contains(open)
        });
        (!closes_early).then_some(inside)
    };
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('„', '“')]
        .into_iter()
        .find_map(enclosed)
        .unwrap_or(text)
}

/// Removes blank lines at the start and all space at the end, but not the first line's indentation.
pub(crate) fn trim_block(text: &str) -> &str {
    let blank = &text[..text.len() - text.trim_start().len()];
    text[blank.rfind('\n').map_or(0, |at| at + 1)..].trim_end()
}

/// The last component of a path that is joined by `/`.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folders above `path`, outermost first, without the root.
pub fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}
