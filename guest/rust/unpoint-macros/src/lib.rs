//! The attributes that mark entry points. Use them through the `unpoint` and `spirv-std` crates.
//!
//! This crate has no dependencies, so that a one-file kernel compiles without Cargo or a network.

mod entry;
mod image;
mod rust_gpu;
mod syntax;

use entry::{Entry, Source};
use proc_macro::TokenStream;
use syntax::{settings, Error, Function, Parameter, Result};

/// Marks a function as an entry point: `#[kernel]` or `#[kernel(workgroup_size(X, Y, Z))]`. With `subgroup_size(N)`,
/// its subgroups have `N` lanes on any device.
///
/// | Parameter | Is |
/// |---|---|
/// | `&[T]`, `&mut [T]` | a buffer, with as many elements as the bound buffer holds |
/// | `&Texture2d<T>` and its kin, `&Sampler` | a texture, a sampler |
/// | `&T`, `&mut T`, `*const T`, `*mut T` | a buffer |
/// | `#[workgroup] name: &T` or `&mut T` | workgroup memory, whose initial content is undefined |
/// | anything else | a value |
#[proc_macro_attribute]
pub fn kernel(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand_kernel(arguments, item).unwrap_or_else(Error::into_tokens)
}

/// Marks an entry point as rust-gpu does. Those of other stages than `compute` are left out.
#[proc_macro_attribute]
pub fn spirv(arguments: TokenStream, item: TokenStream) -> TokenStream {
    rust_gpu::expand(arguments, item).unwrap_or_else(Error::into_tokens)
}

/// The type of an image as rust-gpu describes it: `Image!(2D, type=f32, sampled)`.
#[allow(non_snake_case)]
#[proc_macro]
pub fn Image(description: TokenStream) -> TokenStream {
    image::expand(description).unwrap_or_else(Error::into_tokens)
}

fn expand_kernel(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let function = Function::parse(item, "workgroup")?;
    let mut entry = Entry::new(&function, "::unpoint::entry");
    for setting in settings(arguments)? {
        match setting.name.as_str() {
            "workgroup_size" => entry.set_size(&setting)?,
            "subgroup_size" => entry.subgroup_size = setting.value.to_string(),
            _ => return Err(Error::new(setting.span, "expected `workgroup_size(X, Y, Z)` or `subgroup_size(N)`")),
        }
    }
    for parameter in &function.parameters {
        entry.add(parameter, source_of(parameter))?;
    }
    Ok(entry.into_tokens())
}

fn source_of(parameter: &Parameter) -> Source {
    match (&parameter.attribute, &parameter.reference) {
        (Some(_), _) => Source::Workgroup,
        (None, Some(_)) => Source::Storage(None),
        (None, None) => Source::Value,
    }
}
