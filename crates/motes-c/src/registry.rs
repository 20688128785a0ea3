//! Objects by handle, so that a stale one is an error and not a dangling pointer.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::status::{Failure, MotesStatus, Result};

pub struct Registry<T> {
    noun: &'static str,
    objects: LazyLock<RwLock<SlotMap<DefaultKey, Arc<T>>>>,
}

impl<T> Registry<T> {
    pub const fn new(noun: &'static str) -> Self {
        Self {
            noun,
            objects: LazyLock::new(RwLock::default),
        }
    }

    pub fn add(&self, object: T) -> u64 {
        let mut objects = self.objects.write().unwrap_or_else(PoisonError::into_inner);
        objects.insert(Arc::new(object)).data().as_ffi()
    }

    /// It stays whole for the caller, even if another thread removes it.
    pub fn get(&self, id: u64) -> Result<Arc<T>> {
        let objects = self.objects.read().unwrap_or_else(PoisonError::into_inner);
        self.found(objects.get(KeyData::from_ffi(id).into()).cloned())
    }

    pub fn remove(&self, id: u64) -> Result {
        let removed = (self.objects.write().unwrap_or_else(PoisonError::into_inner))
            .remove(KeyData::from_ffi(id).into());
        self.found(removed).map(drop)
    }

    fn found(&self, object: Option<Arc<T>>) -> Result<Arc<T>> {
        object.ok_or_else(|| {
            Failure(
                MotesStatus::Stale,
                format!("the {} is gone, or its handle was never set", self.noun),
            )
        })
    }
}
