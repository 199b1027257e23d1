//! Just enough parsing to take a function's signature, a struct's fields and an attribute's arguments apart.

use proc_macro::{Delimiter, Group, Span, TokenStream, TokenTree};

pub struct Error(Span, String);
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self(span, message.into())
    }

    pub fn into_tokens(self) -> TokenStream {
        let place = |mut token: TokenTree| {
            token.set_span(self.0);
            token
        };
        tokens(&format!("compile_error!({:?});", self.1)).into_iter().map(place).collect()
    }
}

pub fn tokens(code: &str) -> TokenStream {
    code.parse().expect("generated code is made of valid tokens")
}

pub fn group(delimiter: Delimiter, content: TokenStream) -> TokenTree {
    Group::new(delimiter, content).into()
}

fn text(tokens: &[TokenTree]) -> String {
    tokens.iter().cloned().collect::<TokenStream>().to_string()
}

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word.to_string() == wanted)
}

/// In a list of parameters, commas between angle brackets do not count. In one of expressions, `<` is an operator.
pub fn split_at_commas(list: TokenStream, has_types: bool) -> Vec<Vec<TokenTree>> {
    let (mut items, mut item, mut depth) = (Vec::new(), Vec::<TokenTree>::new(), 0u32);
    for token in list {
        if is_punct(&token, ',') && depth == 0 {
            items.push(std::mem::take(&mut item));
            continue;
        }
        if has_types && is_punct(&token, '<') {
            depth += 1;
        } else if is_punct(&token, '>') && !item.last().is_some_and(|last| is_punct(last, '-')) {
            depth = depth.saturating_sub(1);
        }
        item.push(token);
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}

/// `name`, `name = value` or `name(value)`.
pub struct Setting {
    pub name: String,
    pub value: TokenStream,
    pub span: Span,
}

impl Setting {
    pub fn expressions(&self) -> Vec<String> {
        split_at_commas(self.value.clone(), false).iter().map(|expression| text(expression)).collect()
    }
}

pub fn settings(list: TokenStream) -> Result<Vec<Setting>> {
    let parse = |item: Vec<TokenTree>| {
        let value = match &item[..] {
            [TokenTree::Ident(_) | TokenTree::Literal(_)] => TokenStream::new(),
            [TokenTree::Ident(_), TokenTree::Group(group)] => group.stream(),
            [TokenTree::Ident(_), equals, value @ ..] if is_punct(equals, '=') => value.iter().cloned().collect(),
            _ => return Err(Error::new(item[0].span(), "expected `name`, `name = value` or `name(value)`")),
        };
        Ok(Setting { name: item[0].to_string(), value, span: item[0].span() })
    };
    split_at_commas(list, false).into_iter().map(parse).collect()
}

pub struct Reference {
    /// `&` or `&mut`.
    pub borrow: &'static str,
    pub target: String,
}

impl Reference {
    fn parse(ty: &[TokenTree]) -> Option<Self> {
        let rest = match ty {
            // A type that went through `macro_rules!` comes in an invisible group.
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
                return Self::parse(&Vec::from_iter(group.stream()))
            }
            [and, quote, _lifetime, rest @ ..] if is_punct(and, '&') && is_punct(quote, '\'') => rest,
            [and, rest @ ..] if is_punct(and, '&') => rest,
            _ => return None,
        };
        Some(match rest {
            [first, target @ ..] if is_word(first, "mut") => Self { borrow: "&mut", target: text(target) },
            target => Self { borrow: "&", target: text(target) },
        })
    }
}

fn may_be_alias(ty: &[TokenTree]) -> bool {
    const NUMBERS: [&str; 12] = ["f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];
    match ty.first() {
        Some(TokenTree::Group(group)) => group.delimiter() == Delimiter::None,
        first => first.is_some_and(|first| !is_punct(first, '*') && !NUMBERS.iter().any(|name| is_word(first, name))),
    }
}

/// Whether an attribute's name is one that the macro consumes.
pub type IsOurs = fn(&str) -> bool;

/// Of a function; or a field of a struct, which is written in the same way.
pub struct Parameter {
    /// Empty if the pattern is more than a name.
    pub name: String,
    pub ty: String,
    pub reference: Option<Reference>,
    /// Its type is a name that may stand for a reference.
    pub may_be_alias: bool,
    /// Those that are ours.
    pub attributes: Vec<Setting>,
    pub span: Span,
}

impl Parameter {
    /// Appends the parameter to `kept`, without our attributes.
    fn parse(mut rest: &[TokenTree], is_ours: IsOurs, kept: &mut TokenStream) -> Result<Self> {
        let span = rest[0].span();
        let mut attributes = Vec::new();
        while let [hash, TokenTree::Group(group), after @ ..] = rest {
            if !is_punct(hash, '#') {
                break;
            }
            match settings(group.stream()).ok().and_then(|mut parsed| parsed.pop()) {
                Some(setting) if is_ours(&setting.name) => attributes.push(setting),
                _ => kept.extend(rest[..2].iter().cloned()),
            }
            rest = after;
        }
        kept.extend(rest.iter().cloned().chain(tokens(",")));

        let is_colon = |at: usize| rest.get(at).is_some_and(|token| is_punct(token, ':'));
        let colon = (1..rest.len())
            .find(|&at| is_colon(at) && !is_colon(at - 1) && (!is_colon(at + 1) || is_colon(at + 2)))
            .ok_or_else(|| Error::new(span, "an entry point cannot be a method"))?;
        let name = match &rest[..colon] {
            [.., TokenTree::Ident(name)] if name.to_string() != "_" => name.to_string().replace("r#", ""),
            _ => String::new(),
        };
        let ty = &rest[colon + 1..];
        Ok(Self {
            name,
            ty: text(ty),
            reference: Reference::parse(ty),
            may_be_alias: may_be_alias(ty),
            attributes,
            span,
        })
    }

    fn parse_all(list: &Group, is_ours: IsOurs, kept: &mut TokenStream) -> Result<Vec<Self>> {
        split_at_commas(list.stream(), true).iter().map(|tokens| Self::parse(tokens, is_ours, kept)).collect()
    }
}

pub struct Function {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// The type that it returns, and where that stands.
    pub result: Option<(String, Span)>,
    /// The whole item, without our attributes.
    pub item: TokenStream,
}

impl Function {
    pub fn parse(item: TokenStream, is_ours: IsOurs) -> Result<Self> {
        let mut item = Vec::from_iter(item);
        let start = item.iter().position(|token| is_word(token, "fn"));
        let start = start.ok_or_else(|| Error::new(Span::call_site(), "only a function can be an entry point"))?;
        let [name, TokenTree::Group(list), after @ .., _body] = &item[start + 1..] else {
            return Err(Error::new(item[start + 1].span(), "an entry point cannot be generic"));
        };
        let result = match after {
            [minus, _, ty @ ..] if is_punct(minus, '-') => Some((text(ty), minus.span())),
            _ => None,
        };

        let mut kept = TokenStream::new();
        let parameters = Parameter::parse_all(list, is_ours, &mut kept)?;
        let name = name.to_string();
        let mut plain_list = Group::new(Delimiter::Parenthesis, kept);
        plain_list.set_span(list.span());
        item[start + 2] = plain_list.into();
        Ok(Self { name, parameters, result, item: item.into_iter().collect() })
    }

    pub fn refuse_result(&self) -> Result<()> {
        self.result.as_ref().map_or(Ok(()), |(_, span)| Err(Error::new(*span, "an entry point cannot return a value")))
    }
}

pub struct Struct {
    pub name: String,
    pub fields: Vec<Parameter>,
}

impl Struct {
    pub fn parse(item: TokenStream, is_ours: IsOurs) -> Result<Self> {
        match &Vec::from_iter(item)[..] {
            [.., keyword, name, TokenTree::Group(list)] if is_word(keyword, "struct") => Ok(Self {
                name: name.to_string(),
                fields: Parameter::parse_all(list, is_ours, &mut TokenStream::new())?,
            }),
            _ => Err(Error::new(Span::call_site(), "expected a struct that has named fields and is not generic")),
        }
    }
}
