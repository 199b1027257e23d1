//! Writes what the compiler calls: an `extern "C"` function around the user's, and a record that describes it.

use crate::syntax::{tokens, Error, Function, Parameter, Result, Setting};
use proc_macro::TokenStream;

/// Expressions for a descriptor set and a binding.
pub type Binding = Option<(String, String)>;

/// Where a parameter's value comes from.
pub enum Source {
    Value,
    Storage(Binding),
    Uniform(Binding),
    Handle(Binding),
    PushConstant,
    Workgroup,
    /// An expression, in which `entry` is the support module.
    Computed(String),
}

pub struct Entry<'a> {
    function: &'a Function,
    support: &'static str,
    /// A string literal.
    pub name: String,
    size: Option<Vec<String>>,
    /// An expression.
    pub subgroup_size: String,
    declarations: Vec<String>,
    arguments: Vec<String>,
    records: Vec<String>,
}

impl<'a> Entry<'a> {
    /// `support` is the path by which the user's crate reaches `unpoint::entry`.
    pub fn new(function: &'a Function, support: &'static str) -> Self {
        let name = format!("{:?}", function.name.replace("r#", ""));
        Self {
            function,
            support,
            name,
            size: None,
            subgroup_size: "0".into(),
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
        let support = self.support;
        let argument = match (source, &parameter.reference) {
            (Source::Value, _) => self.declare(parameter, &parameter.ty, "Plain", None),
            (Source::Computed(value), reference) => {
                let borrow = reference.as_ref().map_or("", |reference| reference.borrow);
                format!("{borrow} {{ use {support}; {value} }}")
            }
            (Source::PushConstant, Some(reference)) => {
                format!("&{}", self.declare(parameter, &reference.target, "PushConstant", None))
            }
            (Source::Workgroup, Some(reference)) => {
                let (ty, name) =
                    (&reference.target, if parameter.name.is_empty() { "shared" } else { &parameter.name });
                format!(
                    "{} *{{ #[link_section = \".workgroup\"] \
                     static r#{name}: {support}::Workgroup<{ty}> = {support}::Workgroup::uninit(); r#{name}.address() }}",
                    reference.borrow
                )
            }
            (Source::Storage(binding), Some(_)) => self.declare_buffer(parameter, "Plain", binding),
            (Source::Uniform(_), Some(reference)) if reference.borrow != "&" => {
                return Err(Error::new(parameter.span, "a uniform buffer cannot be written"))
            }
            (Source::Uniform(binding), Some(_)) => self.declare_buffer(parameter, "Uniform", binding),
            (Source::Handle(binding), Some(reference)) => {
                let handle = format!("<{} as {support}::Handle>", reference.target);
                let target = self.declare(parameter, &format!("*const {handle}::Target"), "Plain", binding);
                format!("&{handle}::of(&*{target})")
            }
            (_, None) => return Err(Error::new(parameter.span, "this parameter must be a reference")),
        };
        self.arguments.push(argument);
        Ok(())
    }

    fn declare_buffer(&mut self, parameter: &Parameter, role: &str, binding: Binding) -> String {
        let reference = parameter.reference.as_ref().expect("a buffer is a reference");
        let buffer = format!("<{} as {}::Buffer>", reference.target, self.support);
        let start = self.declare(parameter, &format!("*mut {buffer}::Element"), role, binding);
        format!("{} *{buffer}::whole({start})", reference.borrow)
    }

    /// Adds something that the host supplies, and returns its name.
    fn declare(&mut self, parameter: &Parameter, ty: &str, role: &str, binding: Binding) -> String {
        let support = self.support;
        let (set, binding) = binding.unwrap_or_else(|| ("0".into(), format!("{support}::ANY_BINDING")));
        self.records.push(format!(
            "{support}::Parameter {{ name: {support}::span({:?}.as_bytes()), spelling: {support}::span({:?}.as_bytes()), \
             role: {support}::Role::{role}, set: {set}, binding: {binding} }}",
            parameter.name, parameter.ty.replace("& mut ", "&mut ").replace("& ", "&")
        ));
        let name = format!("__argument{}", self.declarations.len());
        self.declarations.push(format!("{name}: {ty}"));
        name
    }

    pub fn into_tokens(self) -> TokenStream {
        let Self { function, support, name, subgroup_size, .. } = &self;
        let (declarations, arguments) = (self.declarations.join(","), self.arguments.join(","));
        let (has_size, records) = (u32::from(self.size.is_some()), self.records.join(","));
        let size = self.size.as_ref().map_or("0; 3".into(), |size| format!("({}) as u32", size.join(") as u32, (")));
        let user = &function.name;
        let mut code = function.item.clone();
        code.extend(tokens(&format!(
            "{support}::on_device! {{
                #[allow(improper_ctypes_definitions, non_upper_case_globals, unused_imports, unused_parens, unsafe_code)]
                const _: () = {{
                    unsafe extern \"C\" fn __entry({declarations}) {{ unsafe {{ {user}({arguments}) }} }}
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
                    }};
                }};
            }}"
        )));
        code
    }
}
