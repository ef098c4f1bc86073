//! The methods of builders that only set a field.

/// Declares each as `name(arguments) => field = value;`. Left out, the field is the method's name, and the value is
/// its argument, converted by `Into`.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($($arg:ident: $type:ty),*) $(=> $($field:tt).+ $(= $value:expr)?)?;)*) => {
        $(
            $(#[$doc])*
            pub fn $name(mut self, $($arg: $type),*) -> Self {
                setters!(@set self.$name($($arg)*) $($($field).+ $(= $value)?)?);
                self
            }
        )*
    };
    (@set $self:ident.$name:ident($arg:ident)) => { $self.$name = $arg.into() };
    (@set $self:ident.$name:ident($arg:ident) $($field:tt).+) => { $self.$($field).+ = $arg.into() };
    (@set $self:ident.$name:ident $args:tt $($field:tt).+ = $value:expr) => { $self.$($field).+ = $value };
}
pub(crate) use setters;
