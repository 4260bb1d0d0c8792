//! The stored formats, as types of their own.
//!
//! bincode writes fields and variants by position, so any change to a type changes its bytes. The
//! types here are therefore never changed once released, and hold only each other and types of the
//! standard library. The rest of the program uses the *live* types, which are free to grow.
//!
//! When a live struct gains a field, its frozen twin stops compiling. Give the twin an `else` block
//! with the value that old files imply. To store the field, declare a new twin for a new format.
//! A twin's name ends in the first model format that had it, if there are several.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Result, decode};

/// The stored form of a live type.
pub(crate) trait Frozen: Serialize + DeserializeOwned {
    type Live;

    fn freeze(live: &Self::Live) -> Self;

    /// Fails if the stored values contradict each other.
    fn thaw(self) -> Result<Self::Live>;

    fn read(bytes: &[u8]) -> Result<Self::Live> {
        decode::<Self>(bytes)?.thaw()
    }
}

/// Declares a frozen struct or enum whose fields or variants have the names of the live type's.
macro_rules! frozen {
    ($(
        struct $name:ident for $live:path { $($field:ident: $type:ty,)* }
        $(else { $($unstored:ident: $value:expr,)* })?
    )+) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(crate) struct $name { $(pub $field: $type,)* }

        impl Frozen for $name {
            type Live = $live;

            fn freeze(live: &Self::Live) -> Self {
                Self { $($field: Frozen::freeze(&live.$field),)* }
            }

            fn thaw(self) -> crate::Result<Self::Live> {
                Ok(Self::Live { $($field: self.$field.thaw()?,)* $($($unstored: $value,)*)? })
            }
        }
    )+};
    ($(
        enum $name:ident for $live:path { $($variant:ident $(($($field:ident: $type:ty),+))?,)* }
    )+) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(crate) enum $name { $($variant $(($($type),+))?,)* }

        impl Frozen for $name {
            type Live = $live;

            fn freeze(live: &Self::Live) -> Self {
                use $live as Live;
                match live {$(
                    Live::$variant $(($($field),+))? => Self::$variant $(($(Frozen::freeze($field)),+))?,
                )*}
            }

            fn thaw(self) -> crate::Result<Self::Live> {
                use $live as Live;
                Ok(match self {$(
                    Self::$variant $(($($field),+))? => Live::$variant $(($($field.thaw()?),+))?,
                )*})
            }
        }
    )+};
}

pub(crate) mod classifier;
pub(crate) mod estimator;
pub(crate) mod model;
mod text;
mod topics;

macro_rules! stored_as_they_are {
    ($($type:ty),+) => {$(
        impl Frozen for $type {
            type Live = Self;

            fn freeze(live: &Self) -> Self {
                live.clone()
            }

            fn thaw(self) -> Result<Self> {
                Ok(self)
            }
        }
    )+};
}

stored_as_they_are!(
    bool,
    u16,
    u32,
    u64,
    usize,
    i32,
    f32,
    f64,
    String,
    [u32; 2],
    (String, u64)
);

impl<T: Frozen> Frozen for Vec<T> {
    type Live = Vec<T::Live>;

    fn freeze(live: &Self::Live) -> Self {
        live.iter().map(T::freeze).collect()
    }

    fn thaw(self) -> Result<Self::Live> {
        self.into_iter().map(T::thaw).collect()
    }
}

impl<T: Frozen> Frozen for Option<T> {
    type Live = Option<T::Live>;

    fn freeze(live: &Self::Live) -> Self {
        live.as_ref().map(T::freeze)
    }

    fn thaw(self) -> Result<Self::Live> {
        self.map(T::thaw).transpose()
    }
}
