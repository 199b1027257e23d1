//! The `#[spirv(..)]` attribute of rust-gpu.

use crate::entry::{Entry, Source};
use crate::syntax::{settings, Error, Function, Parameter, Result, Setting};
use proc_macro::{Span, TokenStream};

const BUILT_INS: [(&str, &str); 15] = [
    ("global_invocation_id", "entry::vector(entry::global_id())"),
    ("local_invocation_id", "entry::vector(entry::local_id())"),
    ("local_invocation_index", "entry::local_index()"),
    ("num_workgroups", "entry::vector(entry::group_count())"),
    ("workgroup_id", "entry::vector(entry::group_id())"),
    ("workgroup_size", "entry::vector(entry::group_size())"),
    ("subgroup_size", "entry::subgroup::size()"),
    ("subgroup_local_invocation_id", "entry::subgroup::lane()"),
    ("subgroup_id", "entry::subgroup::id()"),
    ("num_subgroups", "entry::subgroup::count()"),
    ("subgroup_eq_mask", "entry::lanes(entry::subgroup::lane(), entry::subgroup::lane() + 1)"),
    ("subgroup_ge_mask", "entry::lanes(entry::subgroup::lane(), entry::subgroup::size())"),
    ("subgroup_gt_mask", "entry::lanes(entry::subgroup::lane() + 1, entry::subgroup::size())"),
    ("subgroup_le_mask", "entry::lanes(0, entry::subgroup::lane() + 1)"),
    ("subgroup_lt_mask", "entry::lanes(0, entry::subgroup::lane())"),
];

const OTHER_STAGES: [&str; 15] = [
    "vertex",
    "fragment",
    "geometry",
    "tessellation_control",
    "tessellation_evaluation",
    "task_nv",
    "mesh_nv",
    "task_ext",
    "mesh_ext",
    "ray_generation",
    "intersection",
    "any_hit",
    "closest_hit",
    "miss",
    "callable",
];

pub fn expand(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let arguments = settings(arguments)?;
    if arguments.iter().any(|stage| OTHER_STAGES.contains(&stage.name.as_str())) {
        return Ok(TokenStream::new());
    }
    let expected = || Error::new(Span::call_site(), "expected `#[spirv(compute(threads(..)))]`");
    let stage = settings(find(&arguments, "compute").ok_or_else(expected)?.value.clone())?;

    let function = Function::parse(item, "spirv")?;
    let mut entry = Entry::new(&function, "::spirv_std::entry");
    entry.set_size(find(&stage, "threads").ok_or_else(expected)?)?;
    if let Some(name) = value_of(&stage, "entry_point_name") {
        entry.name = name;
    }
    for parameter in &function.parameters {
        entry.add(parameter, source_of(parameter)?)?;
    }
    Ok(entry.into_tokens())
}

fn find<'a>(settings: &'a [Setting], name: &str) -> Option<&'a Setting> {
    settings.iter().find(|setting| setting.name == name)
}

fn value_of(settings: &[Setting], name: &str) -> Option<String> {
    find(settings, name).map(|setting| setting.value.to_string())
}

fn source_of(parameter: &Parameter) -> Result<Source> {
    let attribute = settings(parameter.attribute.clone().unwrap_or_default())?;
    let set = value_of(&attribute, "descriptor_set").unwrap_or_else(|| "0".into());
    let binding = value_of(&attribute, "binding").map(|binding| (set, binding));
    let Some(kind) = attribute.iter().find(|setting| !["descriptor_set", "binding"].contains(&setting.name.as_str()))
    else {
        let message = "expected a built-in, a buffer, a binding, push constants or workgroup memory";
        return binding.map(|binding| Source::Handle(Some(binding))).ok_or_else(|| Error::new(parameter.span, message));
    };
    match kind.name.as_str() {
        "storage_buffer" => Ok(Source::Storage(binding)),
        "uniform" => Ok(Source::Uniform(binding)),
        "uniform_constant" => Ok(Source::Handle(binding)),
        "push_constant" => Ok(Source::PushConstant),
        "workgroup" => Ok(Source::Workgroup),
        "spec_constant" => specialization_constant(kind),
        name => match BUILT_INS.iter().find(|(built_in, _)| *built_in == name) {
            Some((_, value)) => Ok(Source::Computed(value.to_string())),
            None => Err(Error::new(kind.span, format!("`{name}` is not supported in a compute shader"))),
        },
    }
}

fn specialization_constant(setting: &Setting) -> Result<Source> {
    let details = settings(setting.value.clone())?;
    let id = value_of(&details, "id").ok_or_else(|| Error::new(setting.span, "expected `spec_constant(id = N)`"))?;
    let default = value_of(&details, "default").unwrap_or_else(|| "0".into());
    Ok(Source::Computed(format!("entry::unpoint_constant(const {{ {id} }}, const {{ {default} }})")))
}
