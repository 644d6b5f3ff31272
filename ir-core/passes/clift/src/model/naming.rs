//! The name that each entry gets: its own if C can use it, and otherwise rev.ng's automatic one.

use super::reserved::is_reserved_word;
use super::{Definition, Entry};
use crate::handle::{Address, DefinitionKind};

macro_rules! naming {
    ($($visibility:vis $field:ident: $key:literal = $default:literal,)*) => {
        /// The model's `Configuration.Naming`.
        #[derive(Debug)]
        pub(crate) struct Naming {
            $($visibility $field: String,)*
            pub(super) reserves_underscore: bool,
        }

        impl Default for Naming {
            fn default() -> Naming {
                Naming { $($field: $default.into(),)* reserves_underscore: false }
            }
        }

        impl Naming {
            pub(super) fn settings(&mut self) -> Vec<(&'static str, &mut String)> {
                vec![$(($key, &mut self.$field),)*]
            }
        }
    };
}

naming! {
    segment: "UnnamedSegmentPrefix" = "segment_",
    function: "UnnamedFunctionPrefix" = "function_",
    dynamic_function: "UnnamedDynamicFunctionPrefix" = "dynamic_function_",
    definition: "UnnamedTypeDefinitionPrefix" = "",
    enum_entry: "UnnamedEnumEntryPrefix" = "enum_entry_",
    struct_field: "UnnamedStructFieldPrefix" = "offset_",
    union_field: "UnnamedUnionFieldPrefix" = "member_",
    argument: "UnnamedFunctionArgumentPrefix" = "argument_",
    register: "UnnamedFunctionRegisterPrefix" = "register_",
    pub(crate) local: "UnnamedLocalVariablePrefix" = "var_",
    pub(crate) label: "UnnamedGotoLabelPrefix" = "label_",
    loop_exit: "UnnamedBreakFromLoopVariablePrefix" = "break_from_loop_",
    loop_state: "LoopStateVariableName" = "loop_state_var",
    stack_frame: "UnnamedStackFrameVariableName" = "stack",
    pub(crate) stack_arguments: "RawStackArgumentName" = "stack_arguments",
    returned_struct: "ArtificialReturnValuePrefix" = "artificial_struct_returned_by_",
    opaque_type: "OpaqueTypePrefix" = "opaque_type_",
    padding: "StructPaddingPrefix" = "padding_at_",
    enum_maximum: "MaximumEnumValuePrefix" = "enum_max_value_",
}

fn kind_prefix(kind: DefinitionKind) -> &'static str {
    match kind {
        DefinitionKind::Struct => "struct_",
        DefinitionKind::Union => "union_",
        DefinitionKind::Enum => "enum_",
        DefinitionKind::Typedef => "typedef_",
        DefinitionKind::CabiFunction => "cabifunction_",
        DefinitionKind::RawFunction => "rawfunction_",
    }
}

impl Naming {
    pub(super) fn function(&self, entry: &Entry, address: &Address) -> String {
        self.own_or(entry, || format!("{}{}", self.function, address.to_string().replace(':', "_")))
    }

    pub(super) fn dynamic_function(&self, entry: &Entry) -> String {
        let hash = || sha1_smol::Sha1::from(&entry.name).digest();
        self.own_or(entry, || format!("{}{}", self.dynamic_function, hash()))
    }

    pub(super) fn segment(&self, entry: &Entry, index: usize) -> String {
        self.own_or(entry, || format!("{}{index}", self.segment))
    }

    pub(crate) fn definition(&self, definition: &Definition) -> String {
        let key = definition.key;
        self.own_or(&definition.entry, || {
            format!("{}{}{}", self.definition, kind_prefix(key.kind), key.id)
        })
    }

    pub(crate) fn member(&self, owner: &Definition, number: u64, entry: &Entry) -> String {
        self.own_or(entry, || match owner.key.kind {
            DefinitionKind::Struct => format!("{}{number}", self.struct_field),
            DefinitionKind::Union => format!("{}{number}", self.union_field),
            DefinitionKind::Enum => {
                format!("{}{}_{number}", self.enum_entry, self.definition(owner))
            }
            _ => format!("{}{number}", self.argument),
        })
    }

    /// `register` ends in its architecture, as in `rcx_x86_64`.
    pub(crate) fn register(&self, entry: &Entry, register: &str) -> String {
        let short = register.split('_').next().unwrap_or(register);
        self.own_or(entry, || format!("{}{short}", self.register))
    }

    pub(crate) fn stack_frame(&self, entry: &Entry) -> String {
        self.own_or(entry, || self.stack_frame.clone())
    }

    pub(crate) fn returned_struct(&self, function: &str) -> String {
        format!("{}{function}", self.returned_struct)
    }

    pub(crate) fn opaque_type(&self, bytes: u64) -> String {
        format!("{}{bytes}", self.opaque_type)
    }

    fn own_or(&self, entry: &Entry, automatic: impl FnOnce() -> String) -> String {
        if self.allows(&entry.name) { entry.name.clone() } else { automatic() }
    }

    /// Whether C can use a name, and no automatic name can collide with it.
    pub(crate) fn allows(&self, name: &str) -> bool {
        let is_identifier = name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
            && name.bytes().next().is_some_and(|first| !first.is_ascii_digit());
        let is_reserved = (self.reserves_underscore && name.starts_with('_'))
            || name.starts_with("__builtin_")
            || is_reserved_word(name)
            || self.looks_automatic(name);
        is_identifier && !is_reserved
    }

    fn looks_automatic(&self, name: &str) -> bool {
        let after = |prefix: &String| name.strip_prefix(prefix.as_str());
        let numbered = [
            &self.segment,
            &self.struct_field,
            &self.union_field,
            &self.argument,
            &self.local,
            &self.label,
            &self.loop_exit,
            &self.opaque_type,
        ];
        let open_ended =
            [&self.padding, &self.enum_maximum, &self.returned_struct, &self.dynamic_function];
        let is_type_key = |rest: &str| {
            DefinitionKind::ALL
                .iter()
                .any(|&kind| rest.strip_prefix(kind_prefix(kind)).is_some_and(is_number))
        };
        numbered.into_iter().filter_map(after).any(is_number)
            || open_ended.into_iter().any(|prefix| after(prefix).is_some())
            || [&self.stack_frame, &self.stack_arguments, &self.loop_state]
                .into_iter()
                .any(|word| word == name)
            || after(&self.definition).is_some_and(is_type_key)
            || after(&self.function).is_some_and(is_flattened_address)
            || after(&self.register).is_some_and(is_register)
            || after(&self.enum_entry)
                .is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()))
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit())
}

/// `0x1000_Code_arm`: an address whose colon became an underscore.
fn is_flattened_address(text: &str) -> bool {
    const ARCHITECTURES: [&str; 8] =
        ["x86", "x86_64", "arm", "arm_thumb", "aarch64", "mips", "mipsel", "systemz"];
    let Some((digits, kind)) = text.strip_prefix("0x").and_then(|rest| rest.split_once('_')) else {
        return false;
    };
    u64::from_str_radix(digits, 16).is_ok()
        && (matches!(kind, "Generic32" | "Generic64")
            || kind.strip_prefix("Code_").is_some_and(|name| ARCHITECTURES.contains(&name)))
}

/// Whether one of rev.ng's architectures has a register of this name.
fn is_register(text: &str) -> bool {
    let bank = text.trim_end_matches(|c: char| c.is_ascii_digit());
    if bank.len() < text.len() {
        return matches!(bank, "a" | "f" | "q" | "r" | "s" | "st" | "t" | "v" | "x" | "xmm");
    }
    let x86 = text.strip_prefix(['e', 'r']);
    matches!(x86, Some("ax" | "bx" | "cx" | "dx" | "si" | "di" | "bp" | "sp"))
        || matches!(text, "fp" | "fs" | "gp" | "lr" | "ra" | "sp")
}
