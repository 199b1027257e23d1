//! What the source says of an input or output of a stage.

/// `entry::Marks` says what each part means.
#[derive(Default)]
pub struct Marks {
    pub words: Vec<String>,
    /// An expression, as is the next.
    pub location: Option<String>,
    pub blend_source: Option<String>,
}

impl Marks {
    pub fn word(word: &str) -> Self {
        Self { words: vec![word.into()], ..Self::default() }
    }

    pub fn record(&self, name: &str, support: &str) -> String {
        let number = |value: &Option<String>| value.clone().unwrap_or_else(|| format!("{support}::UNSPECIFIED"));
        format!(
            "{support}::Marks {{ name: {support}::span({name:?}.as_bytes()), words: {support}::span({:?}.as_bytes()), \
             location: {}, blend_source: {} }}",
            self.words.join(" "),
            number(&self.location),
            number(&self.blend_source)
        )
    }
}
