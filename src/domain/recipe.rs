//! Every choice in an analysis, as one value.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    BudgetRecipe, ChannelRules, Columns, FactorsRecipe, ForecastRecipe, JourneyRules, ModelKind, NetworkRecipe,
    Outcome, Problem, PropensityRecipe,
};

/// `None` in a field means "detect it".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub task: Task,
    /// The studies that the page runs beside `task`, and puts in the report.
    pub studies: Vec<Task>,
    pub file: FileOptions,
    pub columns: Columns,
    #[serde(deserialize_with = "optional_text")]
    pub conversion_value: Option<String>,
    pub attributes: Option<Vec<String>>,
    pub channels: ChannelRules,
    pub journeys: JourneyRules,
    pub models: Option<Vec<ModelKind>>,
    /// The first touch, those between, and the last.
    pub position_weights: [f64; 3],
    pub half_life_days: f64,
    pub markov_order: MarkovOrder,
    pub reading: Option<Reading>,
    pub network: NetworkRecipe,
    pub horizon_days: f64,
    #[serde(deserialize_with = "texts")]
    pub scorecards: Vec<String>,
    pub budget: BudgetRecipe,
    pub factors: FactorsRecipe,
    pub propensity: PropensityRecipe,
    pub forecast: ForecastRecipe,
    pub checks: bool,
    pub device: DeviceChoice,
    pub seed: i64,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            task: Task::Attribution,
            studies: Vec::new(),
            file: FileOptions::default(),
            columns: Columns::new(),
            conversion_value: None,
            attributes: None,
            channels: ChannelRules::default(),
            journeys: JourneyRules::default(),
            models: None,
            position_weights: [0.4, 0.2, 0.4],
            half_life_days: 7.0,
            markov_order: MarkovOrder::Fixed(1),
            reading: None,
            network: NetworkRecipe::default(),
            horizon_days: 30.0,
            scorecards: Vec::new(),
            budget: BudgetRecipe::default(),
            factors: FactorsRecipe::default(),
            propensity: PropensityRecipe::default(),
            forecast: ForecastRecipe::default(),
            checks: true,
            device: DeviceChoice::Auto,
            seed: 1,
        }
    }
}

impl Recipe {
    pub fn wants(&self, model: ModelKind) -> bool {
        self.models.as_ref().is_none_or(|models| models.contains(&model))
    }

    pub fn runs(&self, task: Task) -> bool {
        self.task == task || self.studies.contains(&task)
    }

    /// The choices that journeys rest on. Here and below, the others are left at their defaults.
    pub fn for_reading(&self) -> Self {
        let Self { file, columns, conversion_value, attributes, channels, journeys, .. } = self.clone();
        Self { file, columns, conversion_value, attributes, channels, journeys, ..Self::default() }
    }

    /// The choices that a trained network rests on.
    pub fn for_training(&self) -> Self {
        let Self { reading, network, device, seed, .. } = self.clone();
        Self { reading, network, device, seed, ..self.for_reading() }
    }

    /// The choices that one task rests on.
    pub fn for_task(&self, task: Task) -> Self {
        let Self { factors, propensity, forecast, reading, seed, .. } = self.clone();
        let study = Self { task, seed, ..self.for_reading() };
        match task {
            Task::Factors => Self { factors, ..study },
            Task::Propensity => Self { propensity, reading, checks: self.checks, ..study },
            Task::Forecast => Self { forecast, ..study },
            Task::Attribution => {
                let Self { studies, factors, propensity, forecast, .. } = study;
                Self { task, studies, factors, propensity, forecast, ..self.clone() }
            }
        }
    }

    /// Refuses values of the right type that make no sense.
    pub fn validate(&self) -> Outcome<()> {
        let weights = self.position_weights;
        require(
            weights.iter().all(|&weight| weight >= 0.0) && weights.iter().sum::<f64>() > 0.0,
            "position_weights",
            "three numbers, none negative and not all zero",
        )?;
        require(self.half_life_days > 0.0, "half_life_days", "above 0")?;
        require(self.horizon_days > 0.0 && self.horizon_days <= 365.0, "horizon_days", "above 0 and at most 365")?;
        require(self.journeys.lookback_days > 0.0, "journeys.lookback_days", "above 0")?;
        require(
            (1..=ChannelRules::MOST).contains(&self.channels.keep),
            "channels.keep",
            &format!("from 1 to {}", ChannelRules::MOST),
        )?;
        require(self.models.as_ref().is_none_or(|models| !models.is_empty()), "models", "at least one model")?;
        let BudgetRecipe { spend, total, most_change, limits, .. } = &self.budget;
        let ends = limits.values().flat_map(|limits| limits.floor.iter().chain(&limits.cap));
        let mut amounts = spend.values().chain(total).chain([most_change]).chain(ends);
        require(amounts.all(|&amount| amount >= 0.0), "budget", "free of negative numbers")?;
        self.factors.validate()?;
        self.propensity.validate()?;
        self.forecast.validate()?;
        self.network.validate()
    }
}

pub(super) fn require(holds: bool, key: &str, expected: &str) -> Outcome<()> {
    if holds { Ok(()) } else { Err(Problem::new(format!("The setting `{key}` must be {expected}."))) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Attribution,
    Factors,
    Propensity,
    Forecast,
}

impl Task {
    pub const STUDIES: [Self; 3] = [Self::Factors, Self::Propensity, Self::Forecast];

    pub fn label(self) -> &'static str {
        match self {
            Self::Attribution => "Attribution",
            Self::Factors => "Conversion factors",
            Self::Propensity => "Who converts next",
            Self::Forecast => "Forecast",
        }
    }
}

/// What a file cannot always say about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FileOptions {
    /// A WHATWG label such as `windows-1252`. A byte-order mark outranks it.
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

/// Whether conversions have times of their own, or are recorded on a touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    Timed,
    OnTouch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceChoice {
    Auto,
    Cpu,
    WebGpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Scalar", into = "Scalar")]
pub enum MarkovOrder {
    Auto,
    Fixed(u8),
}

impl MarkovOrder {
    pub const HIGHEST: u8 = 4;
}

impl TryFrom<Scalar> for MarkovOrder {
    type Error = &'static str;

    fn try_from(scalar: Scalar) -> Result<Self, Self::Error> {
        let text = scalar.text();
        match text.parse() {
            Ok(order @ 1..=Self::HIGHEST) => Ok(Self::Fixed(order)),
            _ if text == "auto" => Ok(Self::Auto),
            _ => Err("expected 1 to 4, or `auto`"),
        }
    }
}

impl From<MarkovOrder> for Scalar {
    fn from(order: MarkovOrder) -> Self {
        match order {
            MarkovOrder::Auto => Self::Text("auto".into()),
            MarkovOrder::Fixed(order) => Self::Whole(order.into()),
        }
    }
}

/// Scripts write ids and flags as numbers and booleans as often as text.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", untagged, expecting = "expected text, a whole number, true or false")]
enum Scalar {
    Text(String),
    Whole(i64),
    Flag(bool),
}

/// A packed message does not say what type comes next, so there it is always text.
impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() { Self::deserialize(input) } else { String::deserialize(input).map(Self::Text) }
    }
}

impl Serialize for Scalar {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        if output.is_human_readable() { Self::serialize(self, output) } else { output.serialize_str(&self.text()) }
    }
}

impl Scalar {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Whole(number) => number.to_string(),
            Self::Flag(flag) => flag.to_string(),
        }
    }
}

pub(super) fn optional_text<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<Scalar>::deserialize(input)?.as_ref().map(Scalar::text))
}

pub(super) fn texts<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::<Scalar>::deserialize(input)?.iter().map(Scalar::text).collect())
}
