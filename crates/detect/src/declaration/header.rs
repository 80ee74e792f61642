//! The headers of style sheets, gettext catalogues, word lists and mail.

use std::ops::Range;

use super::cursor::Cursor;

/// Sass and Less keep the rule after comments, imports and variables, and move it to the top.
pub(super) fn css_label(mut text: Cursor<'_>) -> Option<Range<usize>> {
    loop {
        text.skip_space();
        if text.eat(b"/*") {
            text.skip_past(b"*/")?;
        } else if text.sees(&["//", "@import ", "@use ", "@forward ", "$"]) {
            text.skip_to_line_end();
        } else {
            return text.eat(b"@charset").then(|| text.trimmed().quoted())?;
        }
    }
}

/// The first entry, if it translates the empty string.
pub(super) fn gettext_label(text: Cursor<'_>) -> Option<Range<usize>> {
    let mut lines = text.lines_after_comments("#");
    let mut id = lines.next()?;
    if !(id.eat(b"msgid") && id.trimmed().sees(&["\"\""])) {
        return None;
    }
    let first = lines.next().filter(|line| line.sees(&["msgstr"]))?;
    let rest = lines.take_while(|line| line.trimmed().sees(&["\""]));
    let label = [first].into_iter().chain(rest).find_map(Cursor::charset_parameter)?;
    // That is what a template says until it is filled in.
    (!text.is(&label, b"CHARSET")).then_some(label)
}

/// Hunspell's starts with a count, and then has a word on each line, many of them as `word/flags`.
pub(super) fn is_word_list(text: Cursor<'_>) -> bool {
    const SAMPLE_LINES: usize = 500;
    let mut rest = text;
    if rest.take_while(|byte| byte.is_ascii_digit()).is_empty() || !rest.eat_any(&["\r\n", "\n"]) {
        return false;
    }
    let (mut words, mut flagged) = (0, 0);
    for mut line in rest.lines().take(SAMPLE_LINES).filter(|line| !line.sees(&["\t", " ", "#"])) {
        let word = line.take_while(|byte| !b"/ \t".contains(&byte));
        if word.is_empty() {
            break;
        }
        words += 1;
        let has_flags = line.eat(b"/") && line.peek().is_some() && !line.rest().contains(&b'/');
        flagged += usize::from(has_flags && !text.text[word.start].is_ascii_digit());
    }
    flagged > 1 && 10 * flagged > words
}

/// Whether `text` starts with the first line of an HTTP response or request.
fn is_http(text: Cursor<'_>) -> bool {
    let is_request = |line: Cursor<'_>| {
        line.sees(&["POST ", "PUT ", "PATCH ", "GET "])
            && line
                .rest()
                .rsplit(|&byte| byte == b' ')
                .next()
                .is_some_and(|it| it.starts_with(b"HTTP/"))
    };
    text.sees(&["HTTP/1.", "HTTP/2", "HTTP/3"]) || text.lines().next().is_some_and(is_request)
}

/// Whether it is an HTTP message that gives the length of its body, or of each chunk.
pub(super) fn is_counted_http(text: Cursor<'_>) -> bool {
    let mut headers = text.lines().take_while(|line| line.peek().is_some());
    is_http(text) && headers.any(|line| line.sees(&["content-length:", "transfer-encoding:"]))
}

/// The width of the line on which Apple Mail gives the length of a message, if `text` starts so.
fn count_width(text: Cursor<'_>) -> Option<usize> {
    let mut line = text;
    line.take_while(|byte| byte.is_ascii_digit()).next()?;
    let width = line.take_while(|byte| byte == b' ').end - text.at;
    line.sees(&["\n", "\r"]).then_some(width)
}

/// The first charset of a message with MIME headers. It is empty if parts may yet name one.
pub(super) fn mail_label(text: Cursor<'_>) -> Option<Range<usize>> {
    let is_mailbox = text.rest().starts_with(b"From ");
    let is_capture = is_http(text) || text.sees(&["WARC/1."]);
    let count_width = count_width(text);
    let (mut is_mime, mut has_sender, mut has_parts) = (is_capture, false, false);
    let lines = text.lines().skip(usize::from(is_mailbox || is_capture || count_width.is_some()));
    for mut line in lines.take_while(|line| line.peek().is_some()) {
        if line.skip_space() {
            continue;
        }
        let name = line.take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        if name.is_empty() || !line.eat(b":") {
            // Some senders leave out the blank line, or fold a header without indenting it.
            if is_mime || has_sender { break } else { return None }
        }
        has_sender |= text.is(&name, b"from") || text.is(&name, b"received");
        is_mime |= text.is(&name, b"mime-version") || text.is(&name, b"content-type");
        has_parts |=
            text.is(&name, b"content-type") && line.trimmed().sees(&["multipart/", "message/"]);
    }
    // A count that is padded as Apple pads it is no number of a page or a letter.
    has_parts |= (is_mailbox || count_width == Some(10)) && has_sender;
    if !is_mime && !has_parts {
        return None;
    }
    first_charset(text).or(has_parts.then_some(0..0))
}

fn first_charset(text: Cursor<'_>) -> Option<Range<usize>> {
    let mut is_content_type = false;
    text.lines().find_map(|line| {
        let is_folded = matches!(line.peek(), Some(b' ' | b'\t'));
        is_content_type = line.sees(&["content-type:"]) || is_content_type && is_folded;
        // Cut at whatever no label has, as mail is often ill-formed.
        let value = is_content_type.then(|| line.charset_parameter())??;
        Some(text.within(value).trimmed().label()).filter(|label| !label.is_empty())
    })
}
