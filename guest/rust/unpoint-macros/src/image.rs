//! The `Image!` macro of rust-gpu.

use crate::syntax::{settings, tokens, Error, Result, Setting};
use proc_macro::{Span, TokenStream};

/// Where `unpoint::texture::shape` has each, alone and as an array.
const SHAPES: [(&str, u32, Option<u32>); 4] =
    [("1d", 0, Some(1)), ("2d", 2, Some(3)), ("3d", 4, None), ("cube", 5, Some(6))];

/// The end of a format's name in GLSL, its end in WebGPU, and the type of a channel.
const NUMBERS: [(&str, &str, &str); 5] = [
    ("", "unorm", "f32"),
    ("_snorm", "snorm", "f32"),
    ("f", "float", "f32"),
    ("i", "sint", "i32"),
    ("ui", "uint", "u32"),
];

/// Formats whose channels differ in width, with their type and count. They can only be sampled.
const PACKED: [(&str, &str, &str); 3] =
    [("r11f_g11f_b10f", "f32", "3"), ("rgb10_a2", "f32", "4"), ("rgb10_a2ui", "u32", "4")];

struct Format {
    name: String,
    channel: String,
    components: String,
}

fn format_named(name: &str) -> Option<Format> {
    if let Some((_, channel, components)) = PACKED.iter().find(|(known, ..)| *known == name) {
        return Some(Format { name: name.into(), channel: channel.to_string(), components: components.to_string() });
    }
    let number = name.trim_start_matches(char::is_alphabetic);
    let suffix = number.trim_start_matches(char::is_numeric);
    let (_, ending, channel) = NUMBERS.iter().find(|(known, ..)| *known == suffix)?;
    Some(Format {
        name: format!("{}{ending}", name.strip_suffix(suffix)?),
        channel: channel.to_string(),
        components: (name.len() - number.len()).to_string(),
    })
}

const MULTISAMPLED: u32 = 7;

/// None for what is not supported.
fn image_type(description: &[Setting]) -> Option<String> {
    let value = |name: &str| {
        description.iter().find(|setting| setting.name.to_lowercase() == name).map(|s| s.value.to_string())
    };
    let flag = |name: &str| value(name).map(|text| text != "false");
    let Format { name, channel, components } = match value("format").filter(|name| name != "unknown") {
        Some(name) => format_named(&name)?,
        None => {
            Format { name: "".into(), channel: value("type")?, components: value("components").unwrap_or("4".into()) }
        }
    };
    let module = "::spirv_std::image";
    let texel = if flag("depth") == Some(true) { format!("{module}::Depth") } else { channel };
    let (is_array, is_multisampled) = (flag("arrayed") == Some(true), flag("multisampled") == Some(true));
    if value("subpass").is_some() {
        return (!is_array && !is_multisampled).then(|| format!("{module}::SubpassImage<{texel}, {components}>"));
    }

    let is_sampled = flag("sampled").unwrap_or(name.is_empty());
    let &(shape_name, alone, array) = SHAPES.iter().find(|(name, ..)| value(name).is_some())?;
    let shape = match (is_multisampled, is_array) {
        (false, false) => alone,
        (false, true) => array?,
        (true, false) if shape_name == "2d" && is_sampled => MULTISAMPLED,
        (true, _) => return None,
    };
    // Vulkan does not hold a sampled image to the format in its type, so that is no promise about what gets bound.
    let (usage, name) = if is_sampled { (0, "") } else { (3, name.as_str()) };
    Some(format!("{module}::Image<{texel}, {shape}, {usage}, {{ {module}::format({name:?}) }}, {components}>"))
}

pub fn expand(description: TokenStream) -> Result<TokenStream> {
    if description.is_empty() {
        return Err(Error::new(Span::call_site(), "expected a description such as `2D, type=f32, sampled`"));
    }
    Ok(tokens(&image_type(&settings(description)?).unwrap_or("::spirv_std::image::Unsupported".into())))
}
