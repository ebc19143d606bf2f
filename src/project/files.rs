//! Sorts what was dropped into data, a saved model and a recipe.

use super::recipe_file;
use crate::domain::{Outcome, Problem};
use crate::engine::network::model_file;
use crate::engine::table::Input;

pub(super) struct Files {
    pub data: Vec<Input>,
    pub model: Option<Input>,
    pub recipe: Option<Input>,
}

impl Files {
    pub fn sort(inputs: &[Input]) -> Outcome<Self> {
        let mut files = Self { data: Vec::new(), model: None, recipe: None };
        for input in inputs {
            let head = input.head(200)?;
            let head = String::from_utf8_lossy(&head);
            let is = |format: &str| {
                head.trim_start_matches('\u{feff}').trim_start().starts_with('{')
                    && head.contains(&format!("\"{format}\""))
            };
            let (slot, kind) = match () {
                () if is(model_file::FORMAT) => (&mut files.model, "models"),
                () if is(recipe_file::FORMAT) => (&mut files.recipe, "recipes"),
                () => {
                    files.data.push(input.clone());
                    continue;
                }
            };
            if let Some(other) = slot.replace(input.clone()) {
                return Err(Problem::new(format!(
                    "{} and {} are both {kind}. Keep one of them.",
                    other.name, input.name
                )));
            }
        }
        Ok(files)
    }

    pub fn check_data(&self) -> Outcome<()> {
        if self.data.is_empty() {
            return Err(Problem::new(
                "There is no file of journeys to analyse. Add one: a row for each touch, or for each path.",
            ));
        }
        let twin = |(index, input): (usize, &Input)| {
            self.data[..index].iter().any(|other| (&other.name, other.size) == (&input.name, input.size))
        };
        match self.data.iter().enumerate().find(|&entry| twin(entry)) {
            Some((_, input)) => Err(Problem::new(format!(
                "{} is there twice, which would count everything in it twice. Remove one.",
                input.name
            ))),
            None => Ok(()),
        }
    }
}

/// A JSON file's bytes, without the byte-order mark that some editors add.
pub(super) fn json_bytes(input: &Input) -> Outcome<Vec<u8>> {
    let bytes = input.whole()?;
    Ok(bytes.strip_prefix("\u{feff}".as_bytes()).map_or_else(|| bytes.clone(), <[u8]>::to_vec))
}
