//! The `#[spirv(..)]` attribute of rust-gpu.

use crate::entry::{Entry, Source, Stage};
use crate::marks::Marks;
use crate::syntax::{settings, Error, Function, Parameter, Result, Setting};
use proc_macro::{Span, TokenStream};

const SUPPORT: &str = "::spirv_std::entry";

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

/// Marks of inputs and outputs that `#[derive(Interface)]` spells alike.
const SAME_MARKS: [&str; 17] = [
    "flat",
    "invariant",
    "position",
    "vertex_index",
    "instance_index",
    "base_vertex",
    "base_instance",
    "draw_index",
    "view_index",
    "point_size",
    "clip_distance",
    "cull_distance",
    "layer",
    "viewport_index",
    "front_facing",
    "point_coord",
    "sample_mask",
];

const RENAMED_MARKS: [(&str, &str); 4] = [
    ("frag_coord", "position"),
    ("frag_depth", "depth"),
    ("primitive_id", "primitive_index"),
    ("sample_id", "sample_index"),
];

/// What holds anyway, and promises about the depth that change no result.
const NEUTRAL_MODES: [&str; 5] =
    ["origin_upper_left", "depth_replacing", "depth_greater", "depth_less", "depth_unchanged"];

const OTHER_STAGES: [&str; 13] = [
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
    // The columns of a matrix are laid out, and take locations, as any struct's fields do.
    if find(&arguments, "matrix").is_some() {
        return Ok(item);
    }
    if let Some(stage) = arguments.iter().find(|stage| OTHER_STAGES.contains(&stage.name.as_str())) {
        let function = Function::parse(item, |name| name == "spirv")?;
        let mut entry = Entry::new(&function, SUPPORT, Stage::Compute);
        entry.other_stage = Some(&stage.name);
        entry.name = value_of(&settings(stage.value.clone())?, "entry_point_name").unwrap_or(entry.name);
        return Ok(entry.into_tokens());
    }
    let stages = [("compute", Stage::Compute), ("vertex", Stage::Vertex), ("fragment", Stage::Fragment)];
    let (setting, stage) = stages
        .into_iter()
        .find_map(|(name, stage)| Some((find(&arguments, name)?, stage)))
        .ok_or_else(|| Error::new(Span::call_site(), "expected `compute(threads(..))`, `vertex` or `fragment`"))?;
    let modes = settings(setting.value.clone())?;
    if stage == Stage::Compute && find(&modes, "threads").is_none() {
        return Err(Error::new(setting.span, "expected `#[spirv(compute(threads(..)))]`"));
    }

    let function = Function::parse(item, |name| name == "spirv")?;
    function.refuse_result()?;
    let mut entry = Entry::new(&function, SUPPORT, stage);
    entry.is_positional = true;
    for mode in &modes {
        apply_mode(&mut entry, stage, mode)?;
    }
    for parameter in &function.parameters {
        entry.add(parameter, source_of(parameter, stage)?)?;
    }
    Ok(entry.into_tokens())
}

fn apply_mode(entry: &mut Entry, stage: Stage, mode: &Setting) -> Result<()> {
    match (stage, mode.name.as_str()) {
        (_, "entry_point_name") => entry.name = mode.value.to_string(),
        (Stage::Compute, "threads") => entry.set_size(mode)?,
        (Stage::Fragment, "early_fragment_tests") => entry.tests_depth_early = true,
        (Stage::Fragment, name) if NEUTRAL_MODES.contains(&name) => {}
        _ => return Err(unsupported(mode, stage)),
    }
    Ok(())
}

fn unsupported(setting: &Setting, stage: Stage) -> Error {
    let stage = format!("{stage:?}").to_lowercase();
    Error::new(setting.span, format!("`{}` is not supported in a {stage} shader", setting.name))
}

fn find<'a>(settings: &'a [Setting], name: &str) -> Option<&'a Setting> {
    settings.iter().find(|setting| setting.name == name)
}

fn value_of(settings: &[Setting], name: &str) -> Option<String> {
    find(settings, name).map(|setting| setting.value.to_string())
}

fn source_of(parameter: &Parameter, stage: Stage) -> Result<Source> {
    let mut attribute = Vec::new();
    for part in &parameter.attributes {
        attribute.extend(settings(part.value.clone())?);
    }
    let set = value_of(&attribute, "descriptor_set").unwrap_or_else(|| "0".into());
    let binding = value_of(&attribute, "binding").map(|binding| (set, binding));
    attribute.retain(|setting| !["descriptor_set", "binding"].contains(&setting.name.as_str()));
    let Some(kind) = attribute.first() else {
        let message = "expected a built-in, a buffer, a binding, push constants or workgroup memory";
        return match (binding, stage) {
            (None, Stage::Compute) => Err(Error::new(parameter.span, message)),
            (None, _) => stage_variable(parameter, &attribute, stage),
            (binding, _) => Ok(Source::Handle(binding)),
        };
    };
    match kind.name.as_str() {
        "storage_buffer" => Ok(Source::Storage(binding)),
        "uniform" => Ok(Source::Uniform(binding)),
        "uniform_constant" => Ok(Source::Handle(binding)),
        "input_attachment_index" if stage == Stage::Fragment => Ok(Source::Attachment(binding, kind.value.to_string())),
        "push_constant" => Ok(Source::PushConstant),
        "workgroup" => Ok(Source::Workgroup),
        "spec_constant" => specialization_constant(kind),
        _ if stage != Stage::Compute => stage_variable(parameter, &attribute, stage),
        name => match BUILT_INS.iter().find(|(built_in, _)| *built_in == name) {
            Some((_, value)) => Ok(Source::Computed(value.to_string())),
            None => Err(unsupported(kind, stage)),
        },
    }
}

/// An output if it can be written, and otherwise an input.
fn stage_variable(parameter: &Parameter, attribute: &[Setting], stage: Stage) -> Result<Source> {
    let mut marks = Marks::default();
    for setting in attribute {
        match setting.name.as_str() {
            "input" | "output" => {}
            "location" => marks.location = Some(setting.value.to_string()),
            name if SAME_MARKS.contains(&name) => marks.words.push(name.into()),
            name => match RENAMED_MARKS.iter().find(|(theirs, _)| *theirs == name) {
                Some((_, ours)) => marks.words.push(ours.to_string()),
                None => return Err(unsupported(setting, stage)),
            },
        }
    }
    let is_output = parameter.reference.as_ref().is_some_and(|reference| reference.borrow == "&mut");
    Ok(if is_output { Source::Output(marks) } else { Source::Input(marks) })
}

fn specialization_constant(setting: &Setting) -> Result<Source> {
    let details = settings(setting.value.clone())?;
    let id = value_of(&details, "id").ok_or_else(|| Error::new(setting.span, "expected `spec_constant(id = N)`"))?;
    let default = value_of(&details, "default").unwrap_or_else(|| "0".into());
    Ok(Source::Computed(format!("entry::unpoint_constant(const {{ {id} }}, const {{ {default} }})")))
}
