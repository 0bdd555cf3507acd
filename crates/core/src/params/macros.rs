/// Declares a parameter struct, and implements `Default` and [`Params`](crate::params::Params) for it.
///
/// ```
/// anahori_core::params! {
///     /// Carves pits.
///     pub struct Pits {
///         /// Whether pits hold water.
///         flooded: bool = false;
///         /// The depth of the water.
///         depth as "Water depth": f64 = 1.0, in 0.1..=5.0, unit "m", shown Folded, if |pits| pits.flooded;
///     }
/// }
/// assert_eq!(Pits::default().depth, 1.0);
/// ```
///
/// `as` sets the editor label, `shown` sets the [visibility](crate::params::ParamVisibility), and `if` sets the
/// condition under which the parameter has an effect. A `with { name: Type; }` block after the struct adds
/// fields that are nested tables.
#[macro_export]
macro_rules! params {
    (
        $(#[doc = $about:literal])+
        pub struct $table:ident {$(
            $(#[doc = $help:literal])+
            $field:ident $(as $label:literal)?: $type:ty = $default:expr
                $(, in $min:literal..=$max:literal)?
                $(, unit $unit:literal)?
                $(, shown $shown:ident)?
                $(, if $applies:expr)?;
        )+}
        $(with {$(
            $(#[doc = $inner_help:literal])+
            $inner:ident: $inner_type:ty;
        )+})?
    ) => {
        $(#[doc = $about])+
        #[derive(Debug, Clone, PartialEq)]
        pub struct $table {
            $($(#[doc = $help])+ pub $field: $type,)+
            $($($(#[doc = $inner_help])+ pub $inner: $inner_type,)+)?
        }

        impl Default for $table {
            fn default() -> Self {
                Self { $($field: $default,)+ $($($inner: Default::default(),)+)? }
            }
        }

        impl $crate::params::Params for $table {
            fn description(&self) -> &'static str {
                concat!($($about),+).trim_ascii_start()
            }

            fn specs(&self) -> &'static [$crate::params::ParamSpec] {
                const SPECS: &[$crate::params::ParamSpec] = &[$($crate::params::ParamSpec {
                    name: stringify!($field),
                    label: concat!($($label)?),
                    visibility: [$($crate::params::ParamVisibility::$shown,)? $crate::params::ParamVisibility::Always][0],
                    help: concat!($($help),+).trim_ascii_start(),
                    unit: concat!($($unit)?),
                    kind: <$type as $crate::params::Param>::KIND$(.with_range($min as f64, $max as f64))?,
                },)+];
                SPECS
            }

            fn get(&self, index: usize) -> $crate::params::Value {
                let getters: &[fn(&Self) -> $crate::params::Value] =
                    &[$(|table| $crate::params::Param::to_value(&table.$field),)+];
                getters[index](self)
            }

            fn get_default(&self, index: usize) -> $crate::params::Value {
                Self::default().get(index)
            }

            fn set(&mut self, index: usize, value: &$crate::params::Value) -> Result<(), String> {
                let spec = self.specs()[index];
                spec.kind.check_range(value)?;
                $(if spec.name == stringify!($field) {
                    self.$field = $crate::params::Param::from_value(value)?;
                })+
                Ok(())
            }

            fn is_applicable(&self, index: usize) -> bool {
                let conditions: &[&[fn(&Self) -> bool]] = &[$(&[$($applies)?],)+];
                conditions[index].iter().all(|condition| condition(self))
            }
        }
    };
}

/// Declares an enum for use as a parameter type, with the preset name and help text of each variant.
///
/// `Both = "true" as "both ends"` gives a variant an editor label. The names `true` and `false` are
/// serialized as booleans, so a boolean parameter can become an enum without breaking presets.
#[macro_export]
macro_rules! choice {
    (
        $(#[doc = $about:literal])+
        pub enum $choice:ident {$(
            $(#[doc = $help:literal])+
            $variant:ident = $name:literal $(as $label:literal)?,
        )+}
    ) => {
        $(#[doc = $about])+
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum $choice {$(
            $(#[doc = $help])+
            $variant,
        )+}

        impl $choice {
            /// All variants, in declaration order.
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            /// Returns the name that presets use.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }

            /// Returns the variant's help text.
            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => concat!($($help),+).trim_ascii_start(),)+ }
            }

            /// Returns the variant whose preset name matches `name`, ignoring case and separators.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| $crate::params::is_same_name(variant.name(), name))
            }
        }

        impl $crate::params::Param for $choice {
            const KIND: $crate::params::Kind = $crate::params::Kind::Choice(&[$($crate::params::Choice {
                name: $name,
                label: [$($label,)? $name][0],
                help: concat!($($help),+).trim_ascii_start(),
            },)+]);

            fn to_value(&self) -> $crate::params::Value {
                $crate::params::Value::from_choice(self.name())
            }

            fn from_value(value: &$crate::params::Value) -> Result<Self, String> {
                value.as_choice().and_then(Self::from_name).ok_or_else(|| Self::KIND.format_error(value))
            }
        }
    };
}
