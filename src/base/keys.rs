/// Declares a struct whose keys after `..` are optional in a file, and left out of one while they have their default.
macro_rules! keys {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[$fixed_meta:meta])* $fixed:ident: $fixed_type:ty,)*
            ..
            $($(#[$key_meta:meta])* $key:ident: $type:ty,)+
        }
    ) => {
        $(#[$meta])*
        pub struct $name {
            $($(#[$fixed_meta])* pub(crate) $fixed: $fixed_type,)*
            $(
                #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "crate::base::keys::is_default"))]
                $(#[$key_meta])*
                pub(crate) $key: $type,
            )+
        }

        #[allow(dead_code, reason = "not every struct needs both")]
        impl $name {
            pub(crate) fn blank($($fixed: $fixed_type),*) -> Self {
                Self { $($fixed,)* $($key: Default::default(),)+ }
            }

            pub(crate) fn given_keys(&self) -> impl Iterator<Item = &'static str> {
                [$((!crate::base::keys::is_default(&self.$key)).then_some(stringify!($key)),)+].into_iter().flatten()
            }
        }
    };
}
pub(crate) use keys;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
