//! The part of a library that one caller may see.

use super::layout::{Section, number};
use super::{Index, Skill, SkillId};
use crate::definition::split_plugin;

/// Some of the skills of one [`Index`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subset {
    members: Box<[bool]>,
    /// How many are members.
    count: usize,
    /// Those that, in a layer, replace no skill below.
    withdrawn: Vec<SkillId>,
}

impl Subset {
    /// Takes a skill out as if its index lacked it, so that in a layer it replaces no other.
    pub fn withdraw(&mut self, id: SkillId) {
        if let Some(is_member) = self.members.get_mut(id.position()) {
            self.count -= usize::from(std::mem::take(is_member));
            self.withdrawn.push(id);
        }
    }

    /// Whether the skill is one of them.
    pub fn contains(&self, id: SkillId) -> bool {
        self.members.get(id.position()) == Some(&true)
    }
}

/// A library, or a subset outside which no skill exists. A second library may lie over it.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(crate) index: &'a Index,
    pub(super) subset: Option<&'a Subset>,
    layer: Option<(&'a Index, Option<&'a Subset>)>,
}

impl Index {
    /// The skills that `keep` accepts, for [`Index::view`].
    pub fn subset(&self, keep: impl FnMut(Skill<'_>) -> bool) -> Subset {
        let members: Box<[bool]> = self.skills().map(keep).collect();
        let count = members.iter().filter(|&&is_member| is_member).count();
        Subset {
            members,
            count,
            withdrawn: Vec::new(),
        }
    }

    /// The whole library, or only a subset that was made from it.
    pub fn view<'a>(&'a self, subset: Option<&'a Subset>) -> View<'a> {
        View {
            index: self,
            subset,
            layer: None,
        }
    }
}

impl<'a> View<'a> {
    /// Lays a few more skills over these. Each replaces the one of its name, even if it is outside
    /// `subset`. Neither index changes, and routing treats both as one library.
    #[must_use]
    pub fn with_layer(self, index: &'a Index, subset: Option<&'a Subset>) -> Self {
        Self {
            layer: Some((index, subset)),
            ..self
        }
    }

    /// The view without its layer, and the layer as a view of its own.
    #[inline]
    pub(crate) fn parts(self) -> (Self, Option<Self>) {
        let layer = self.layer.map(|(index, subset)| index.view(subset));
        (self.index.view(self.subset), layer)
    }

    /// The skill that `id`, which must come from this view, stands for.
    #[inline]
    pub fn skill(self, id: SkillId) -> Skill<'a> {
        match self.layer {
            Some((layer, _)) if id.is_in_layer() => layer.skill(id),
            _ => self.index.skill(id),
        }
    }

    /// The skills in order of name, including those hidden from the model.
    pub fn skills(self) -> impl Iterator<Item = Skill<'a>> {
        let layer = self.layer.into_iter().flat_map(|(layer, _)| layer.skills());
        let mut upper = layer
            .map(move |skill| self.skill(skill.id().in_layer()))
            .peekable();
        let mut lower = self.index.skills().peekable();
        let merged = std::iter::from_fn(move || {
            let is_first =
                |skill: &Skill<'_>| lower.peek().is_none_or(|other| skill.name() < other.name());
            upper.next_if(is_first).or_else(|| lower.next())
        });
        merged.filter(move |skill| self.contains(skill.id()))
    }

    /// The skill with this name or `plugin:name`, or else the only one in a folder of this name.
    pub fn get(self, name: &str) -> Option<Skill<'a>> {
        self.by_full_name(name).or_else(|| self.by_folder(name))
    }

    /// The skill with this name, which may be written `plugin:name`.
    pub fn by_full_name(self, name: &str) -> Option<Skill<'a>> {
        self.by_name(name).or_else(|| {
            let (plugin, name) = split_plugin(name)?;
            self.by_name(name).filter(|skill| skill.plugin() == plugin)
        })
    }

    /// The skill with exactly this name.
    pub fn by_name(self, name: &str) -> Option<Skill<'a>> {
        let id = self
            .replacement(name)
            .or_else(|| self.index.position(name))?;
        self.contains(id).then(|| self.skill(id))
    }

    /// The layer's skill that takes this name.
    fn replacement(self, name: &str) -> Option<SkillId> {
        let (layer, subset) = self.layer?;
        let id = layer.position(name)?;
        let is_withdrawn = subset.is_some_and(|subset| subset.withdrawn.contains(&id));
        (!is_withdrawn).then(|| id.in_layer())
    }

    fn by_folder(self, folder: &str) -> Option<Skill<'a>> {
        let layer = self
            .layer
            .into_iter()
            .flat_map(|(layer, _)| in_folder(layer, folder));
        let ids = in_folder(self.index, folder).chain(layer.map(SkillId::in_layer));
        let mut found = ids.filter(|&id| self.contains(id));
        found
            .next()
            .filter(|_| found.next().is_none())
            .map(|id| self.skill(id))
    }

    #[inline]
    pub(crate) fn contains(self, id: SkillId) -> bool {
        let is_in = |subset: Option<&Subset>| subset.is_none_or(|subset| subset.contains(id));
        match self.layer {
            None => is_in(self.subset),
            Some((_, subset)) if id.is_in_layer() => is_in(subset),
            Some(_) => {
                is_in(self.subset) && self.replacement(self.index.skill(id).name()).is_none()
            }
        }
    }

    /// The number of skills that routing chooses among, with those that a layer replaces.
    pub(crate) fn routable(self) -> usize {
        let all = || number(self.index.section(Section::Statistics), 0) as usize;
        let in_layer = self.parts().1.map_or(0, Self::routable);
        self.subset.map_or_else(all, |subset| subset.count) + in_layer
    }

    /// Zeroes the scores of the skills outside the view, given those from number `first` on.
    #[inline]
    pub(crate) fn mask(self, scores: &mut [i32], first: usize) {
        let Some(subset) = self.subset else { return };
        let members = subset.members.get(first..).unwrap_or_default();
        for (at, score) in scores.iter_mut().enumerate() {
            *score *= i32::from(members.get(at) == Some(&true));
        }
    }
}

/// The skills whose folder has this name, and that have another name themselves.
fn in_folder<'a>(index: &'a Index, folder: &'a str) -> impl Iterator<Item = SkillId> {
    let id = |bytes: &[u8; 4]| SkillId(u32::from_le_bytes(*bytes));
    let ids = index.section(Section::Folders).as_chunks().0;
    let first = ids.partition_point(|bytes| index.skill(id(bytes)).folder() < folder);
    (ids[first..].iter().map(id)).take_while(move |&id| index.skill(id).folder() == folder)
}
