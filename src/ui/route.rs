//! Which screen is showing. It lives after the `#`, so that any static host can serve it.

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Start,
    Data,
    Channels,
    Customers,
    Paths,
    Budget,
    Model,
    Report,
}

impl Screen {
    pub const TABS: [Self; 7] =
        [Self::Data, Self::Channels, Self::Customers, Self::Paths, Self::Budget, Self::Model, Self::Report];

    pub fn label(self) -> &'static str {
        match self {
            Self::Start => "Start",
            Self::Data => "Data",
            Self::Channels => "Channels",
            Self::Customers => "Customers",
            Self::Paths => "Paths",
            Self::Budget => "Budget",
            Self::Model => "Model",
            Self::Report => "Report",
        }
    }

    pub fn address(self) -> String {
        format!("#/{}", self.label().to_lowercase())
    }

    pub fn current() -> Self {
        let hash = window().location().hash().unwrap_or_default();
        Self::TABS.into_iter().find(|screen| screen.address() == hash).unwrap_or(Self::Start)
    }

    pub fn show(self) {
        _ = window().location().set_hash(&self.address());
    }
}
