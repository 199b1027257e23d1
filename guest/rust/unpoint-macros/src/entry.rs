//! Writes what the compiler calls: an `extern "C"` function around the user's, and a record that describes it.

use crate::marks::Marks;
use crate::syntax::{tokens, Error, Function, Parameter, Reference, Result, Setting};
use proc_macro::TokenStream;

/// Expressions for a descriptor set and a binding.
pub type Binding = Option<(String, String)>;

/// Where a parameter's value comes from.
pub enum Source {
    Value,
    Storage(Binding),
    Uniform(Binding),
    Handle(Binding),
    /// A subpass's input, with an expression for its index.
    Attachment(Binding, String),
    PushConstant,
    Workgroup,
    Input(Marks),
    Output(Marks),
    /// An expression, in which `entry` is the support module.
    Computed(String),
}

impl Source {
    /// The most that a parameter may do with it, if that must be a reference.
    fn borrow(&self) -> Option<&'static str> {
        match self {
            Self::Storage(_) | Self::Workgroup | Self::Output(_) => Some("&mut"),
            Self::Uniform(_) | Self::Handle(_) | Self::Attachment(..) | Self::PushConstant => Some("&"),
            Self::Value | Self::Input(_) | Self::Computed(_) => None,
        }
    }
}

/// Something that the compiler passes to the function around the user's.
#[derive(Default)]
struct Declaration<'a> {
    name: &'a str,
    spelling: &'a str,
    /// An expression, in which `Role` is that of the support module. `Role::Plain` if there is none.
    role: Option<&'a str>,
    binding: Binding,
    attachment: Option<String>,
    /// An expression. `false` if there is none.
    is_slice: Option<String>,
    marks: Marks,
}

impl<'a> Declaration<'a> {
    fn of(parameter: &'a Parameter) -> Self {
        Self { name: &parameter.name, spelling: &parameter.ty, ..Self::default() }
    }

    fn with_role(self, role: &'a str) -> Self {
        Self { role: Some(role), ..self }
    }

    fn record(self, support: &str) -> String {
        let (set, binding) = self.binding.unwrap_or_else(|| ("0".into(), format!("{support}::UNSPECIFIED")));
        format!(
            "{support}::Parameter {{ marks: {}, spelling: {support}::span({:?}.as_bytes()), \
             role: {{ use {support}::Role; {} }}, set: {set}, binding: {binding}, attachment: {}, \
             is_slice: {} }}",
            self.marks.record(self.name, support),
            tidy(self.spelling),
            self.role.unwrap_or("Role::Plain"),
            self.attachment.unwrap_or_else(|| format!("{support}::UNSPECIFIED")),
            self.is_slice.as_deref().unwrap_or("false")
        )
    }
}

/// Removes the spaces that printing a type's tokens put in.
fn tidy(ty: &str) -> String {
    let loose = [("& ", "&"), (" < ", "<"), (" >", ">"), (" :: ", "::"), (" ! ", "!"), ("! (", "!(")];
    loose.iter().fold(ty.into(), |text, (spaced, tight)| text.replace(spaced, tight))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Compute,
    Vertex,
    Fragment,
}

pub struct Entry<'a> {
    function: &'a Function,
    support: &'static str,
    stage: Stage,
    /// A string literal.
    pub name: String,
    size: Option<Vec<String>>,
    /// An expression.
    pub subgroup_size: String,
    pub tests_depth_early: bool,
    /// Inputs and outputs take their locations in order, by rust-gpu's rules.
    pub is_positional: bool,
    /// The name of a stage that the compiler refuses. The user's function is then left out.
    pub other_stage: Option<&'a str>,
    declarations: Vec<String>,
    arguments: Vec<String>,
    records: Vec<String>,
}

impl<'a> Entry<'a> {
    /// `support` is the path by which the user's crate reaches `unpoint::entry`.
    pub fn new(function: &'a Function, support: &'static str, stage: Stage) -> Self {
        let name = format!("{:?}", function.name.replace("r#", ""));
        Self {
            function,
            support,
            stage,
            name,
            size: None,
            subgroup_size: "0".into(),
            tests_depth_early: false,
            is_positional: false,
            other_stage: None,
            declarations: vec![],
            arguments: vec![],
            records: vec![],
        }
    }

    pub fn set_size(&mut self, setting: &Setting) -> Result<()> {
        let mut size = setting.expressions();
        if !(1..=3).contains(&size.len()) {
            return Err(Error::new(setting.span, "a workgroup size is one to three numbers"));
        }
        size.resize(3, "1".into());
        self.size = Some(size);
        Ok(())
    }

    pub fn add(&mut self, parameter: &Parameter, source: Source) -> Result<()> {
        let (support, plain) = (self.support, Declaration::of(parameter));
        let aliased = source
            .borrow()
            .filter(|_| parameter.may_be_alias)
            .map(|borrow| Reference { borrow, target: format!("<{} as {support}::Reference>::Target", parameter.ty) });
        let argument = match (source, parameter.reference.as_ref().or(aliased.as_ref())) {
            (Source::Value, _) => self.declare(&parameter.ty, plain),
            (Source::Computed(value), reference) => {
                let borrow = reference.map_or("", |reference| reference.borrow);
                format!("{borrow} {{ use {support}; {value} }}")
            }
            (Source::Input(marks), None) => {
                format!("{}.read()", self.declare_variable(&parameter.ty, "Role::Input", &parameter.name, marks))
            }
            (Source::Input(_), Some(reference)) if reference.borrow != "&" => {
                return Err(Error::new(parameter.span, "an input cannot be written"))
            }
            (Source::Input(marks), Some(reference)) => {
                format!("&*{}", self.declare_variable(&reference.target, "Role::Input", &parameter.name, marks))
            }
            (Source::Output(marks), Some(reference)) => {
                format!("&mut *{}", self.declare_variable(&reference.target, "Role::Output", &parameter.name, marks))
            }
            (Source::PushConstant, Some(reference)) => {
                format!("&{}", self.declare(&reference.target, plain.with_role("Role::PushConstant")))
            }
            (Source::Workgroup, Some(reference)) => self.workgroup_memory(&parameter.name, reference),
            (Source::Storage(binding), Some(reference)) => {
                self.declare_buffer(reference, Declaration { binding, ..plain })
            }
            (Source::Uniform(_), Some(reference)) if reference.borrow != "&" => {
                return Err(Error::new(parameter.span, "a uniform buffer cannot be written"))
            }
            (Source::Uniform(binding), Some(reference)) => {
                self.declare_buffer(reference, Declaration { binding, ..plain.with_role("Role::Uniform") })
            }
            (Source::Handle(binding), Some(reference)) => {
                self.declare_handle(reference, Declaration { binding, ..plain })
            }
            (Source::Attachment(binding, index), Some(reference)) => {
                self.declare_attachment(reference, Declaration { binding, attachment: Some(index), ..plain })
            }
            (_, None) => return Err(Error::new(parameter.span, "this parameter must be a reference")),
        };
        self.arguments.push(argument);
        Ok(())
    }

    fn workgroup_memory(&self, name: &str, Reference { borrow, target }: &Reference) -> String {
        let (support, name) = (self.support, if name.is_empty() { "shared" } else { name });
        format!(
            "{borrow} *{{ #[link_section = \".workgroup\"] \
             static r#{name}: {support}::Workgroup<{target}> = {support}::Workgroup::uninit(); r#{name}.address() }}"
        )
    }

    fn declare_buffer(&mut self, reference: &Reference, declaration: Declaration) -> String {
        let buffer = format!("<{} as {}::Buffer>", reference.target, self.support);
        let is_slice = Some(format!("{buffer}::IS_SLICE"));
        let start = self.declare(&format!("*mut {buffer}::Element"), Declaration { is_slice, ..declaration });
        format!("{} *{buffer}::whole({start})", reference.borrow)
    }

    fn declare_handle(&mut self, reference: &Reference, declaration: Declaration) -> String {
        let handle = format!("<{} as {}::Handle>", reference.target, self.support);
        let role = format!("{handle}::ROLE");
        let target = self.declare(&format!("*const {handle}::Target"), declaration.with_role(&role));
        format!("&{handle}::of(&*{target})")
    }

    fn declare_attachment(&mut self, reference: &Reference, declaration: Declaration) -> String {
        let attachment = format!("<{} as {}::Attachment>", reference.target, self.support);
        let pixel_name = format!("{}_pixel", declaration.name);
        let target = self.declare(&format!("*const {attachment}::Target"), declaration);
        let pixel = self.declare_variable("[f32; 4]", "Role::Input", &pixel_name, Marks::word("position"));
        format!("&{attachment}::at(&*{target}, *{pixel})")
    }

    fn declare_variable(&mut self, ty: &str, role: &str, name: &str, marks: Marks) -> String {
        self.declare(&format!("*mut {ty}"), Declaration { name, role: Some(role), marks, ..Declaration::default() })
    }

    /// Returns the name that the function around the user's has for it.
    fn declare(&mut self, ty: &str, declaration: Declaration) -> String {
        self.records.push(declaration.record(self.support));
        let name = format!("__argument{}", self.declarations.len());
        self.declarations.push(format!("{name}: {ty}"));
        name
    }

    pub fn into_tokens(mut self) -> TokenStream {
        let function = self.function;
        let mut call = format!("{}({})", function.name, self.arguments.join(","));
        if let Some((ty, _)) = &function.result {
            call = format!("{}.write({call})", self.declare_variable(ty, "Role::Output", "result", Marks::default()));
        }
        let Self { support, stage, name, subgroup_size, tests_depth_early, is_positional, .. } = &self;
        let (declarations, records) = (self.declarations.join(","), self.records.join(","));
        let has_size = u32::from(self.size.is_some());
        let size = self.size.as_ref().map_or("0; 3".into(), |size| format!("({}) as u32", size.join(") as u32, (")));
        let (mut code, call) =
            if self.other_stage.is_some() { Default::default() } else { (function.item.clone(), call) };
        let other_stage = self.other_stage.unwrap_or_default();
        code.extend(on_device(
            support,
            &format!(
                "unsafe extern \"C\" fn __entry({declarations}) {{ unsafe {{ {call} }} }}
                #[used]
                #[link_section = \".unpoint.kernels\"]
                static __KERNEL: {support}::Kernel = {support}::Kernel {{
                    function: __entry as *const (),
                    name: {support}::span({name}.as_bytes()),
                    module: {support}::span(module_path!().as_bytes()),
                    parameters: {support}::span(&const {{ [{records}] }}),
                    has_size: {has_size},
                    size: [{size}],
                    subgroup_size: {subgroup_size},
                    stage: {support}::Stage::{stage:?},
                    tests_depth_early: {tests_depth_early},
                    is_positional: {is_positional},
                    other_stage: {support}::span({other_stage:?}.as_bytes()),
                }};"
            ),
        ));
        code
    }
}

/// Puts items where only the compiler sees them.
pub fn on_device(support: &str, items: &str) -> TokenStream {
    tokens(&format!(
        "{support}::on_device! {{
            #[allow(improper_ctypes_definitions, non_upper_case_globals, unused_imports, unused_parens, unused_unsafe, unsafe_code)]
            const _: () = {{ {items} }};
        }}"
    ))
}
