//! The values of numbers, colours and strings.

use crate::ast::ExprKind;
use crate::{Diagnostic, Span};

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

pub(crate) fn number(text: &str, span: Span) -> Result<ExprKind> {
    if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        return hexadecimal(digits, span);
    }
    let (digits, suffix) = text.split_at(decimal_length(text));
    let mended = with_digits_around_point(digits);
    let error = if !matches!(suffix, "" | "deg") {
        unknown_suffix(&mended, suffix, span)
    } else if mended != digits {
        Diagnostic::error("a point needs digits on both sides", span).fix(
            "add a zero",
            span,
            mended + suffix,
        )
    } else if let ("", Ok(whole)) = (suffix, digits.parse()) {
        return Ok(ExprKind::Int(whole));
    } else {
        let value = match suffix {
            "deg" => digits
                .parse()
                .map(|degrees: f64| degrees.to_radians() as f32),
            _ => digits.parse(),
        };
        match value {
            Ok(value) if value.is_finite() => return Ok(ExprKind::Float(value)),
            _ => Diagnostic::error("this number is too large for a `float`", span)
                .note("the largest is about 3.4e38"),
        }
    };
    Err(error.into())
}

/// The length of the digits, point and exponent that `text` starts with.
fn decimal_length(text: &str) -> usize {
    let mut rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if digits.starts_with(|c: char| c.is_ascii_digit()) {
            rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        }
    }
    text.len() - rest.len()
}

fn with_digits_around_point(digits: &str) -> String {
    match digits.split_once('.') {
        Some(("", after)) => format!("0.{after}"),
        Some((before, after)) if !after.starts_with(|c: char| c.is_ascii_digit()) => {
            format!("{before}.0{after}")
        }
        _ => digits.to_owned(),
    }
}

fn unknown_suffix(digits: &str, suffix: &str, span: Span) -> Diagnostic {
    let error = Diagnostic::error(format!("a number cannot end in `{suffix}`"), span);
    match suffix.to_lowercase().as_str() {
        "f" | "h" | "d" | "i" | "u" | "l" | "f32" | "f64" | "i32" | "u32" => {
            error.fix("numbers take no type suffix", span, digits)
        }
        "deg" | "°" | "º" | "degree" | "degrees" => {
            error.fix("write `deg`", span, format!("{digits}deg"))
        }
        "rad" => error.fix("a plain angle is in radians already", span, digits),
        "s" | "sec" => error.fix("a plain time is in seconds already", span, digits),
        "ms" => error.help("times are in seconds"),
        "e" => error.help("an exponent needs digits, as in `1e3`"),
        _ if suffix.starts_with('_') && suffix.bytes().all(|b| b == b'_' || b.is_ascii_digit()) => {
            error.fix(
                "leave out the separators",
                span,
                format!("{digits}{}", suffix.replace('_', "")),
            )
        }
        _ => error.note("the only unit is `deg`, and a name cannot start with a digit"),
    }
}

fn hexadecimal(digits: &str, span: Span) -> Result<ExprKind> {
    let error = match u32::from_str_radix(digits, 16) {
        Ok(bits) => return Ok(ExprKind::Int(bits.cast_signed().into())),
        Err(_) if !digits.is_empty() && is_hexadecimal(digits) => {
            Diagnostic::error("this number does not fit in 32 bits", span)
                .note("the largest is `0xffffffff`")
        }
        Err(_) => Diagnostic::error("`0x` must be followed by the digits 0-9 and a-f", span),
    };
    Err(error.into())
}

fn is_hexadecimal(digits: &str) -> bool {
    digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

pub(crate) fn color(text: &str, span: Span) -> Result<ExprKind> {
    let digits = &text[1..];
    let error = Diagnostic::error("a colour is written `#rrggbb` or `#rrggbbaa`", span);
    let error = match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(rgb)) => return Ok(ExprKind::Color((rgb << 8 | 0xff).to_be_bytes())),
        (8, Ok(rgba)) => return Ok(ExprKind::Color(rgba.to_be_bytes())),
        (3 | 4, Ok(_)) => {
            let doubled: String = digits.chars().flat_map(|digit| [digit; 2]).collect();
            error.fix("write each digit twice", span, format!("#{doubled}"))
        }
        (length, _) if is_hexadecimal(digits) => {
            error.label(format!("this needs 6 or 8 digits, not {length}"))
        }
        _ => error.label("its digits are 0-9 and a-f"),
    };
    Err(error.into())
}

pub(crate) fn string(text: &str, span: Span) -> Result<String> {
    let mut chars = text.chars();
    if chars.next() != Some('"') {
        chars.next_back();
        let error = Diagnostic::error("a string needs straight double quotes", span);
        return Err(error
            .fix("write `\"`", span, format!("\"{}\"", chars.as_str()))
            .into());
    }
    let mut value = String::new();
    let mut chars = chars.peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' => return Ok(value),
            // Any other backslash stays, for Windows paths.
            '\\' => value.push(
                chars
                    .next_if(|next| matches!(next, '"' | '\\'))
                    .unwrap_or('\\'),
            ),
            _ => value.push(c),
        }
    }
    let mut error = Diagnostic::error("this string is not closed", span)
        .label("it needs a `\"` on the same line");
    if text.contains("\\\"") {
        error = error
            .help("`\\\"` is a quote inside the string; write `\\\\\"` to end it with a backslash");
    } else if text.contains(['”', '“']) {
        error = error.help("a curly quote does not close a string");
    }
    Err(error.into())
}
