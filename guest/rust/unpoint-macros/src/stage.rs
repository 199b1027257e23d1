//! `#[vertex]`, `#[fragment]` and `#[derive(Interface)]`.

use crate::entry::{on_device, Entry, Source, Stage};
use crate::marks::Marks;
use crate::syntax::{settings, Error, Function, Parameter, Result, Struct};
use crate::{MARKS, SUPPORT};
use proc_macro::TokenStream;

pub fn expand(stage: Stage, arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let function = Function::parse(item, |name| name == "input" || MARKS.contains(&name))?;
    let mut entry = Entry::new(&function, SUPPORT, stage);
    for setting in settings(arguments)? {
        if stage != Stage::Fragment || setting.name != "early_depth_tests" {
            return Err(Error::new(setting.span, "the only setting is a fragment stage's `early_depth_tests`"));
        }
        entry.tests_depth_early = true;
    }
    for parameter in &function.parameters {
        let is_input = !parameter.attributes.is_empty();
        entry
            .add(parameter, if is_input { Source::Input(marks_of(parameter)?) } else { crate::source_of(parameter) })?;
    }
    Ok(entry.into_tokens())
}

pub fn derive(item: TokenStream) -> Result<TokenStream> {
    let Struct { name, fields } = Struct::parse(item, |name| MARKS.contains(&name))?;
    let records = fields.iter().map(|field| Ok(marks_of(field)?.record(&field.name, SUPPORT)));
    let records = records.collect::<Result<Vec<_>>>()?.join(",");
    let record = format!(
        "#[used]
        #[link_section = \".unpoint.fields\"]
        static __FIELDS: {SUPPORT}::Fields<{name}> = {SUPPORT}::Fields::new(&const {{ [{records}] }});"
    );
    Ok(on_device(SUPPORT, &record))
}

fn marks_of(parameter: &Parameter) -> Result<Marks> {
    let mut marks = Marks::default();
    for mark in &parameter.attributes {
        let number = (!mark.value.is_empty()).then(|| mark.value.to_string());
        match (mark.name.as_str(), number) {
            ("location" | "blend_source", None) => {
                return Err(Error::new(mark.span, format!("expected `{}(N)`", mark.name)))
            }
            ("location", number) => marks.location = number,
            ("blend_source", number) => marks.blend_source = number,
            (word, Some(_)) => return Err(Error::new(mark.span, format!("`{word}` takes no value"))),
            ("input", None) => {}
            (word, None) => marks.words.push(word.into()),
        }
    }
    Ok(marks)
}
