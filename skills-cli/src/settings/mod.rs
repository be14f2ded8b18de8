//! The settings that persist across runs.

mod file;
mod values;

pub(crate) use file::{SettingsFile, state_folder};
pub(crate) use values::{
    CommandMode, DEFAULT_ROOT, Key, ModeArg, Settings, Switch, confidence, distribution,
    is_anchored, max_skills, name, program,
};
