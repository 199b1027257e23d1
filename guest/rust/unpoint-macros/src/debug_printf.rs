//! The `debug_printf!` macro of rust-gpu, as a call of C's `printf`.

use crate::syntax::{group, is_punct, tokens, Error, Result};
use proc_macro::{Delimiter, Span, TokenStream};

const MODULE: &str = "::spirv_std::debug_printf";

/// What one value is printed by.
struct Conversion {
    /// In C, for one number.
    spelling: String,
    /// The type in which `printf` takes that.
    number: &'static str,
    lanes: usize,
}

impl Conversion {
    /// Takes it from the text after a `%`, and gives what follows.
    fn parse(text: &str) -> Option<(Self, &str)> {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || "-+ #.".contains(c));
        let layout = &text[..text.len() - rest.len()];
        let (lanes, rest) = match rest.strip_prefix('v') {
            Some(rest) => (rest.get(..1)?.parse().ok().filter(|lanes| (2..=4).contains(lanes))?, &rest[1..]),
            None => (1, rest),
        };
        let (is_long, letter, rest) = match (rest.strip_prefix("ul"), rest.strip_prefix('l')) {
            (Some(rest), _) => (true, "u", rest),
            (_, Some(rest)) => (true, rest.get(..1)?, &rest[1..]),
            _ => (false, rest.get(..1)?, &rest[1..]),
        };
        let (length, number) = match (letter, is_long) {
            ("d" | "i" | "o" | "u" | "x" | "X", false) => ("", "u32"),
            ("d" | "i" | "o" | "u" | "x" | "X", true) => ("ll", "u64"),
            ("a" | "A" | "e" | "E" | "f" | "F" | "g" | "G", _) => ("", "f64"),
            _ => return None,
        };
        Some((Self { spelling: format!("%{layout}{length}{letter}"), number, lanes }, rest))
    }
}

/// Works on the literal as it is written, so that its quotes and escapes stay. C has no vectors, so each lane gets a
/// conversion of its own.
fn translate(mut literal: &str, span: Span) -> Result<(String, Vec<Conversion>)> {
    let (mut format, mut conversions) = (String::new(), Vec::new());
    while let Some((before, after)) = literal.split_once('%') {
        format += before;
        if let Some(rest) = after.strip_prefix('%') {
            format += "%%";
            literal = rest;
            continue;
        }
        let (conversion, rest) = Conversion::parse(after)
            .ok_or_else(|| Error::new(span, "expected a conversion such as `%u`, `%lx`, `%.2f` or `%v3f` after `%`"))?;
        format += &vec![conversion.spelling.as_str(); conversion.lanes].join(", ");
        conversions.push(conversion);
        literal = rest;
    }
    Ok((format + literal, conversions))
}

pub fn expand(arguments: TokenStream, ending: &str) -> Result<TokenStream> {
    let mut arguments = arguments.into_iter();
    let (literal, span) = arguments.next().map_or(("\"\"".into(), Span::call_site()), |it| (it.to_string(), it.span()));
    if !["\"", "r\"", "r#"].iter().any(|start| literal.starts_with(start)) {
        return Err(Error::new(span, "expected a string literal"));
    }
    let (format, conversions) = translate(&literal, span)?;

    // As a tuple, the values are computed before any name of ours is in scope, and rustc finds where each ends.
    let mut values = Vec::from_iter(arguments.skip(1));
    if values.last().is_some_and(|last| !is_punct(last, ',')) {
        values.extend(tokens(","));
    }
    let (mut names, mut converted, mut numbers) = (String::new(), String::new(), String::new());
    for (index, Conversion { number, lanes, .. }) in conversions.iter().enumerate() {
        let name = format!("__value{index}");
        names += &format!("{name},");
        converted += &format!("let {name} = {MODULE}::Printable::<{number}, {lanes}>::numbers({name});");
        numbers.extend((0..*lanes).map(|lane| format!(", {name}[{lane}]")));
    }
    let mut code = tokens(&format!("let ({names}) ="));
    code.extend([group(Delimiter::Parenthesis, TokenStream::from_iter(values))]);
    code.extend(tokens(&format!(
        "; {converted} {MODULE}::printf(::core::concat!({format}, {ending:?}, '\\0').as_ptr().cast() {numbers});"
    )));
    Ok(group(Delimiter::Brace, code).into())
}
