//! The attributes that mark entry points. Use them through the `unpoint` and `spirv-std` crates.
//!
//! This crate has no dependencies, so that a one-file kernel compiles without Cargo or a network.

mod composite;
mod conditions;
mod debug_printf;
mod entry;
mod image;
mod marks;
mod rust_gpu;
mod stage;
mod syntax;

use entry::{Entry, Source, Stage};
use proc_macro::TokenStream;
use syntax::{settings, Error, Function, Parameter, Result};

const SUPPORT: &str = "::unpoint::entry";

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
    entry_point("::unpoint::kernel", arguments, item, expand_kernel)
}

/// Marks a function as a vertex stage. Its result is its outputs; four floats alone are the position.
///
/// A parameter with `#[input]`, or with a mark that [`Interface`] lists, is an input. The others are as for [`macro@kernel`].
#[proc_macro_attribute]
pub fn vertex(arguments: TokenStream, item: TokenStream) -> TokenStream {
    entry_point("::unpoint::vertex", arguments, item, |arguments, item| stage::expand(Stage::Vertex, arguments, item))
}

/// Marks a function as a fragment stage: `#[fragment]` or `#[fragment(early_depth_tests)]`. Its parameters are as for
/// [`macro@vertex`], and its result is what it draws.
#[proc_macro_attribute]
pub fn fragment(arguments: TokenStream, item: TokenStream) -> TokenStream {
    entry_point("::unpoint::fragment", arguments, item, |arguments, item| {
        stage::expand(Stage::Fragment, arguments, item)
    })
}

/// The marks are listed once, for the derive that declares them and for the attributes that look for them.
macro_rules! derive_with_marks {
    ($(#[$doc:meta])* $($mark:ident)*) => {
        const MARKS: &[&str] = &[$(stringify!($mark)),*];

        $(#[$doc])*
        $(#[doc = concat!("`#[", stringify!($mark), "]`")])*
        #[proc_macro_derive(Interface, attributes($($mark),*))]
        pub fn derive_interface(item: TokenStream) -> TokenStream {
            stage::derive(item).unwrap_or_else(Error::into_tokens)
        }
    };
}

derive_with_marks! {
    /// Makes each field of a struct an input or output of its own, and lets it have marks. The first two of these take
    /// a number, as in `#[location(2)]`:
    location blend_source flat no_perspective centroid per_sample invariant
    position vertex_index instance_index base_vertex base_instance draw_index view_index point_size clip_distance
    cull_distance layer viewport_index front_facing point_coord primitive_index sample_index sample_mask depth
}

/// Marks an entry point as rust-gpu does. Those of other stages than `compute`, `vertex` and `fragment` are left out.
#[proc_macro_attribute]
pub fn spirv(arguments: TokenStream, item: TokenStream) -> TokenStream {
    entry_point("::spirv_std::spirv", arguments, item, rust_gpu::expand)
}

/// The type of an image as rust-gpu describes it: `Image!(2D, type=f32, sampled)`.
#[allow(non_snake_case)]
#[proc_macro]
pub fn Image(description: TokenStream) -> TokenStream {
    image::expand(description).unwrap_or_else(Error::into_tokens)
}

/// Lets the lanes of a subgroup pass each other a struct, or an enum that converts to and from its `repr`.
#[proc_macro_derive(ScalarComposite)]
pub fn derive_scalar_composite(item: TokenStream) -> TokenStream {
    composite::derive(item).unwrap_or_else(Error::into_tokens)
}

/// Prints as Vulkan's `debugPrintfEXT` does: `debug_printf!("%u is at %v2f", index, place)`.
#[proc_macro]
pub fn debug_printf(arguments: TokenStream) -> TokenStream {
    debug_printf::expand(arguments, "").unwrap_or_else(Error::into_tokens)
}

/// As [`debug_printf!`], and ends the line.
#[proc_macro]
pub fn debug_printfln(arguments: TokenStream) -> TokenStream {
    debug_printf::expand(arguments, "\n").unwrap_or_else(Error::into_tokens)
}

/// `path` is how the user's crate reaches the attribute.
fn entry_point(
    path: &str,
    arguments: TokenStream,
    item: TokenStream,
    expand: fn(TokenStream, TokenStream) -> Result<TokenStream>,
) -> TokenStream {
    conditions::settle_first(path, &arguments, &item)
        .unwrap_or_else(|| expand(arguments, item).unwrap_or_else(Error::into_tokens))
}

fn expand_kernel(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let function = Function::parse(item, |name| name == "workgroup")?;
    function.refuse_result()?;
    let mut entry = Entry::new(&function, SUPPORT, Stage::Compute);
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
    match (parameter.attributes.first(), &parameter.reference) {
        (Some(_), _) => Source::Workgroup,
        (None, Some(_)) => Source::Storage(None),
        (None, None) => Source::Value,
    }
}
