//! Which attribute each kind of debug info node becomes, field by field.

/// How a field is converted. One without a conversion is left out, unless its form says otherwise.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// An id of its own, if the node is `distinct`.
    Identity,
    Text,
    TextOrEmpty,
    Number,
    /// With its default.
    Bool(bool),
    /// A DWARF constant of the named enum, with its default.
    Keyword(&'static str, &'static str),
    /// A case of the named enum.
    Case(&'static str),
    Flags,
    SubprogramFlags,
    Node,
    /// A node without which the owner has no conversion.
    Required,
    RequiredIfGiven,
    /// A node, but not a tuple.
    Extra,
    Expression,
    /// A number, a variable or an expression.
    Bound,
    List,
    /// A list of types in which `null` stands for void. It is required if given.
    Signature,
}

use Form::*;

pub(super) struct Schema {
    pub mnemonic: &'static str,
    /// Whether a cycle can be cut at this node.
    pub can_recur: bool,
    /// LLVM's name, MLIR's name and the form. Their order decides where cycles are cut.
    pub fields: &'static [(&'static str, &'static str, Form)],
}

type Field = (&'static str, &'static str, Form);

const NAME: Field = ("name", "name", Text);
const FILE: Field = ("file", "file", Node);
const LINE: Field = ("line", "line", Number);
const SCOPE: Field = ("scope", "scope", Node);
const NEEDED_SCOPE: Field = ("scope", "scope", Required);
const TAG: Field = ("tag", "tag", Keyword("DwarfTag", ""));
const SIZE: Field = ("size", "sizeInBits", Number);
const ALIGN: Field = ("align", "alignInBits", Number);
const FLAGS: Field = ("flags", "flags", Flags);
const ENCODING: Field = ("encoding", "encoding", Keyword("DwarfEncoding", ""));
const LINKAGE_NAME: Field = ("linkageName", "linkageName", Text);
const ELEMENTS: Field = ("elements", "elements", List);
const BOUNDS: &[Field] = &[
    ("count", "count", Bound),
    ("upperBound", "upperBound", Bound),
    ("lowerBound", "lowerBound", Bound),
    ("stride", "stride", Bound),
];

macro_rules! schemas {
    ($kind:expr; $($name:literal => $mnemonic:literal $can_recur:literal $fields:expr,)*) => {
        match $kind {
            $($name => Some(&Schema { mnemonic: $mnemonic, can_recur: $can_recur, fields: $fields }),)*
            _ => None,
        }
    };
}

pub(super) fn schema(kind: &str) -> Option<&'static Schema> {
    schemas! { kind;
        "DIBasicType" => "di_basic_type" false &[
            ("tag", "tag", Keyword("DwarfTag", "DW_TAG_base_type")), ("name", "name", TextOrEmpty), SIZE, ENCODING,
        ],
        "DICommonBlock" => "di_common_block" false &[
            NEEDED_SCOPE, ("declaration", "decl", Node), ("name", "name", TextOrEmpty), FILE, LINE,
        ],
        "DICompileUnit" => "di_compile_unit" false &[
            ("", "id", Identity), ("language", "sourceLanguage", Keyword("DwarfLanguage", "DW_LANG_C")),
            ("file", "file", Required), ("producer", "producer", Text),
            ("isOptimized", "isOptimized", Bool(false)),
            ("emissionKind", "emissionKind", Case("DIEmissionKind")),
            ("nameTableKind", "nameTableKind", Case("DINameTableKind")),
            ("splitDebugFilename", "splitDebugFilename", Text),
        ],
        "DICompositeType" => "di_composite_type" true &[
            ELEMENTS, ("baseType", "baseType", Node), TAG, NAME, FILE, LINE, SCOPE, FLAGS, SIZE, ALIGN,
            ("dataLocation", "dataLocation", Expression), ("rank", "rank", Expression),
            ("allocated", "allocated", Expression), ("associated", "associated", Expression),
        ],
        "DIDerivedType" => "di_derived_type" false &[
            ("baseType", "baseType", RequiredIfGiven), ("extraData", "extraData", Extra), TAG, NAME,
            SIZE, ALIGN, ("offset", "offsetInBits", Number),
            ("dwarfAddressSpace", "dwarfAddressSpace", Number),
        ],
        "DIFile" => "di_file" false &[
            ("filename", "name", TextOrEmpty), ("directory", "directory", TextOrEmpty),
        ],
        "DIGenericSubrange" => "di_generic_subrange" false BOUNDS,
        "DIGlobalVariable" => "di_global_variable" false &[
            SCOPE, NAME, LINKAGE_NAME, ("file", "file", Required), LINE, ("type", "type", Required),
            ("isLocal", "isLocalToUnit", Bool(false)), ("isDefinition", "isDefined", Bool(true)), ALIGN,
        ],
        "DIGlobalVariableExpression" => "di_global_variable_expression" false &[
            ("var", "var", Required), ("expr", "expr", Expression),
        ],
        "DIImportedEntity" => "di_imported_entity" false &[
            ELEMENTS, TAG, NEEDED_SCOPE, ("entity", "entity", Required), FILE, LINE, NAME,
        ],
        "DILabel" => "di_label" false &[NEEDED_SCOPE, NAME, FILE, LINE],
        "DILexicalBlock" => "di_lexical_block" false &[
            NEEDED_SCOPE, FILE, LINE, ("column", "column", Number),
        ],
        "DILexicalBlockFile" => "di_lexical_block_file" false &[
            NEEDED_SCOPE, FILE, ("discriminator", "discriminator", Number),
        ],
        "DILocalVariable" => "di_local_variable" false &[
            NEEDED_SCOPE, NAME, FILE, LINE, ("arg", "arg", Number), ALIGN, ("type", "type", Node), FLAGS,
        ],
        "DIModule" => "di_module" false &[
            FILE, SCOPE, NAME, ("configMacros", "configMacros", Text),
            ("includePath", "includePath", Text), ("apinotes", "apinotes", Text), LINE,
            ("isDecl", "isDecl", Bool(false)),
        ],
        "DINamespace" => "di_namespace" false &[
            NAME, SCOPE, ("exportSymbols", "exportSymbols", Bool(false)),
        ],
        "DIStringType" => "di_string_type" false &[
            ("tag", "tag", Keyword("DwarfTag", "DW_TAG_string_type")), ("name", "name", TextOrEmpty), SIZE, ALIGN,
            ("stringLength", "stringLength", Node),
            ("stringLengthExpression", "stringLengthExp", Expression),
            ("stringLocationExpression", "stringLocationExp", Expression), ENCODING,
        ],
        "DISubprogram" => "di_subprogram" true &[
            ("", "id", Identity), ("scope", "scope", RequiredIfGiven), ("type", "type", RequiredIfGiven),
            ("retainedNodes", "retainedNodes", List), ("annotations", "annotations", List),
            ("unit", "compileUnit", Node), NAME, LINKAGE_NAME, FILE, LINE,
            ("scopeLine", "scopeLine", Number), ("spFlags", "subprogramFlags", SubprogramFlags),
        ],
        "DISubrange" => "di_subrange" false BOUNDS,
        "DISubroutineType" => "di_subroutine_type" false &[
            ("types", "types", Signature), ("cc", "callingConvention", Keyword("DwarfConvention", "")),
        ],
    }
}
