//! `cfg` and `cfg_attr` on parameters, which rustc leaves to an attribute that it runs.

use crate::syntax::{group, is_punct, is_word, split_at_commas, tokens};
use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

/// A parameter's first condition, and the parameter either way.
struct Choice {
    condition: TokenStream,
    if_true: Vec<TokenTree>,
    if_false: Vec<TokenTree>,
}

fn attribute(content: TokenStream) -> TokenStream {
    tokens("#").into_iter().chain([group(Delimiter::Bracket, content)]).collect()
}

fn call(name: &str, arguments: TokenStream) -> TokenStream {
    tokens(name).into_iter().chain([group(Delimiter::Parenthesis, arguments)]).collect()
}

fn first_choice(parameter: &[TokenTree]) -> Option<Choice> {
    let mut attributes = parameter.chunks_exact(2).take_while(|pair| is_punct(&pair[0], '#')).enumerate();
    attributes.find_map(|(index, pair)| {
        let TokenTree::Group(content) = &pair[1] else { return None };
        let [name, TokenTree::Group(arguments)] = &Vec::from_iter(content.stream())[..] else { return None };
        let (before, after) = (&parameter[..2 * index], &parameter[2 * index + 2..]);
        let without = [before, after].concat();
        if is_word(name, "cfg") {
            return Some(Choice { condition: arguments.stream(), if_true: without, if_false: vec![] });
        }
        if !is_word(name, "cfg_attr") {
            return None;
        }
        let mut parts = split_at_commas(arguments.stream(), false).into_iter().map(TokenStream::from_iter);
        let condition = parts.next()?;
        let added = Vec::from_iter(parts.flat_map(attribute));
        Some(Choice { condition, if_true: [before, &added, after].concat(), if_false: without })
    })
}

/// If a parameter has a condition, gives the function for each outcome, behind a `cfg` and the attribute at `path`.
/// rustc keeps one of the two, and runs the attribute on it again.
pub fn settle_first(path: &str, arguments: &TokenStream, item: &TokenStream) -> Option<TokenStream> {
    let item = Vec::from_iter(item.clone());
    let place = item.iter().position(|token| is_word(token, "fn"))? + 2;
    let TokenTree::Group(list) = item.get(place)? else { return None };
    let parameters = split_at_commas(list.stream(), true);
    let (index, choice) = parameters.iter().enumerate().find_map(|(index, it)| Some((index, first_choice(it)?)))?;

    let outcome = |condition: TokenStream, parameter: Vec<TokenTree>| {
        let (mut item, mut parameters) = (item.clone(), parameters.clone());
        parameters[index] = parameter;
        let kept = parameters.into_iter().filter(|parameter| !parameter.is_empty());
        let mut settled = Group::new(list.delimiter(), kept.flat_map(|it| it.into_iter().chain(tokens(","))).collect());
        settled.set_span(list.span());
        item[place] = settled.into();
        [attribute(call("cfg", condition)), attribute(call(path, arguments.clone())), item.into_iter().collect()]
    };
    let opposite = call("not", choice.condition.clone());
    Some(outcome(choice.condition, choice.if_true).into_iter().chain(outcome(opposite, choice.if_false)).collect())
}
