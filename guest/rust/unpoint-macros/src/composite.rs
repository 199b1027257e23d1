//! `#[derive(ScalarComposite)]` of rust-gpu.

use crate::syntax::{is_word, settings, split_at_commas, tokens, Error, Result, Struct};
use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

const TRAIT: &str = "::spirv_std::ScalarComposite";

/// The integer in an enum's `#[repr(..)]`.
fn representation(item: &[TokenTree]) -> Option<String> {
    let attributes = item.iter().filter_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket => settings(group.stream()).ok(),
        _ => None,
    });
    let parts = attributes.flatten().filter(|it| it.name == "repr").flat_map(|it| it.expressions());
    parts.into_iter().find(|part| part.starts_with(['i', 'u']))
}

fn with_fields(names: impl Iterator<Item = String>) -> String {
    let fields = Vec::from_iter(names.map(|name| format!("{name}: {TRAIT}::transform(self.{name}, __f)")));
    format!("Self {{ {} }}", fields.join(","))
}

pub fn derive(item: TokenStream) -> Result<TokenStream> {
    let refuse = |message| Error::new(Span::call_site(), message);
    let all = Vec::from_iter(item.clone());
    let start = all.iter().position(|token| is_word(token, "struct") || is_word(token, "enum"));
    let (name, body) = match &all[start.ok_or_else(|| refuse("expected a struct or an enum"))?..] {
        [keyword, name, _] if is_word(keyword, "enum") => {
            let integer = representation(&all).ok_or_else(|| refuse("this enum needs `#[repr(u32)]` or the like"))?;
            (name, format!("Self::from({TRAIT}::transform(Into::<{integer}>::into(self), __f))"))
        }
        [_, name, TokenTree::Punct(_)] => (name, "self".into()),
        [_, name, TokenTree::Group(_)] => {
            (name, with_fields(Struct::parse(item, |_| false)?.fields.iter().map(|field| format!("r#{}", field.name))))
        }
        [_, name, TokenTree::Group(list), _] => {
            (name, with_fields((0..split_at_commas(list.stream(), true).len()).map(|index| index.to_string())))
        }
        _ => return Err(refuse("`ScalarComposite` cannot be derived for a generic type; implement it instead")),
    };
    Ok(tokens(&format!(
        "impl {TRAIT} for {name} {{
            #[inline(always)]
            fn transform<__F: ::spirv_std::ScalarOrVectorTransform>(self, __f: &mut __F) -> Self {{ {body} }}
        }}"
    )))
}
