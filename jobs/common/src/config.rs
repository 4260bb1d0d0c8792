//! `--config`: settings from a TOML file, under the names of the flags.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Error, Options, Result};

impl Options {
    /// Fills in from a TOML file what is not set here. Its paths start from its own folder.
    pub fn or_config(self, path: &Path) -> Result<Self> {
        let text = redian_records::read_text(path)?;
        let mut file = parse(&text)
            .map_err(|message| Error::Usage(format!("{}: {message}", path.display())))?;
        let lists = &mut file.vocabulary;
        for named in [
            &mut lists.dictionary,
            &mut lists.stop_words,
            &mut lists.synonyms,
            &mut file.from,
            &mut file.themes,
        ]
        .into_iter()
        .flatten()
        {
            *named = path.with_file_name(&*named);
        }
        for source in [&mut file.embeddings, &mut file.encoder]
            .into_iter()
            .flatten()
        {
            // Unless it is there, it is a name and no path.
            if path.with_file_name(&*source).exists() {
                *source = path.with_file_name(&*source);
            }
        }
        Ok(self.or(&file))
    }

    /// Fills in from `other` what is not set here.
    pub fn or(&self, other: &Self) -> Self {
        let (mut merged, unset) = (fields(other), fields(&Self::default()));
        merged.extend(
            fields(self)
                .into_iter()
                .filter(|(key, value)| unset[key] != *value),
        );
        serde_json::from_value(merged.into()).expect("options read back as they are written")
    }
}

fn fields(options: &Options) -> Map<String, Value> {
    match serde_json::to_value(options) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("options are a structure of plain values"),
    }
}

fn parse(text: &str) -> Result<Options, String> {
    let table: Map<String, Value> =
        toml::from_str(text).map_err(|error| error.to_string().trim_end().to_owned())?;
    let mut settings = fields(&Options::default());
    for (written, mut value) in table {
        let key = written.to_lowercase().replace('-', "_");
        if !settings.contains_key(&key) {
            let known: Vec<_> = settings.keys().map(|key| key.replace('_', "-")).collect();
            return Err(format!(
                "`{written}` is no setting; there are {}",
                known.join(", ")
            ));
        }
        let wrong = |reason| format!("`{written}`: {reason}");
        match (key.as_str(), &value) {
            ("column" | "include" | "exclude", Value::String(_)) => value = vec![value].into(),
            ("compare" | "figure_format", Value::String(list)) => {
                value = list.split(',').map(|it| it.trim().to_lowercase()).collect()
            }
            ("years" | "lines", Value::Number(number)) => value = number.to_string().into(),
            ("years", Value::Array(ends)) => {
                value = Vec::from_iter(ends.iter().map(Value::to_string))
                    .join("..")
                    .into()
            }
            ("lines", Value::Array(topics)) => {
                value = Vec::from_iter(topics.iter().map(Value::to_string))
                    .join(",")
                    .into()
            }
            // TOML's own dates arrive as a table with one text.
            ("search_date", Value::Object(date)) => {
                value = date.values().next().cloned().unwrap_or_default()
            }
            (_, Value::Null) => return Err(wrong("give a finite number".to_owned())),
            _ => {}
        }
        // Checked one by one, so that the message can name the setting.
        settings.insert(key, value);
        Options::deserialize(&settings).map_err(|error| wrong(error.to_string()))?;
    }
    Options::deserialize(&settings).map_err(|error| error.to_string())
}
