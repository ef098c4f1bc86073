use std::sync::Arc;

use crate::ability::{AnyAttribute, Attribute, AttributeId};
use crate::base::{Name, Registry, unknown_name};
use crate::rules::Gate;

#[derive(Clone, Default)]
pub(crate) struct SharedDefinitions {
    pub policies: Registry<Gate>,
    pub attributes: Registry<Arc<dyn AnyAttribute>>,
}

impl SharedDefinitions {
    pub fn gate(&self, name: &str) -> Result<Gate, String> {
        self.policies.get(Name::of(name)).copied().ok_or_else(|| match name.trim() {
            "" => "the policy's name is missing; name a shared policy, or give a table".to_owned(),
            _ => unknown_name("shared policy", name, self.policies.names()),
        })
    }

    pub fn attribute(&self, name: &str) -> Attribute {
        let id = AttributeId::of(name);
        Attribute { id, custom: self.attributes.index_of(id.0).map(|index| index as u32) }
    }

    pub fn custom_attribute(&self, index: u32) -> &dyn AnyAttribute {
        &*self.attributes[index as usize]
    }
}
