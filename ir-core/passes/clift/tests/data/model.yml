# A small image viewer.
Architecture: x86_64
DefaultPrototype:
  Kind: DefinedType
  Definition: "/TypeDefinitions/1-CABIFunctionDefinition"
TypeDefinitions:
  - ID: 1
    Kind: CABIFunctionDefinition
    ABI: SystemV_x86_64
  - ID: 2
    Kind: CABIFunctionDefinition
    ABI: SystemV_x86_64
    Name: visitor
    ReturnValueComment: Nothing.
    Arguments:
      - Index: 0
        Name: node
        Comment: Where to start.
      - Index: 1
  - ID: 3
    Kind: StructDefinition
    Name: list
    Comment: A chain of sizes (größe).
    Size: 24
    Fields:
      - Offset: 0
        Name: next
        Comment: Null at the end.
      - Offset: 16
  - ID: 4
    Kind: EnumDefinition
    Entries:
      - Value: 0
        Name: idle
      - Value: 5
  - ID: 5
    Kind: RawFunctionDefinition
    Architecture: x86_64
    Arguments:
      - Location: rdi_x86_64
    ReturnValues:
      - Location: rax_x86_64
        Name: low
      - Location: rdx_x86_64
    StackArgumentsType:
      Kind: DefinedType
      Definition: "/TypeDefinitions/3-StructDefinition"
Functions:
  - Entry: "0x1000:Code_x86_64"
    Name: draw
    Comment: Draws everything.
    LocalVariables:
      - Name: width
        Location: ["0x1008:Code_x86_64", "0x1004:Code_x86_64"]
    GotoLabels:
      - Name: done
        Location: ["0x1010:Code_x86_64"]
    Comments:
      - Location: ["0x1008:Code_x86_64", "0x1fff:Code_x86_64"]
        Body: Second look.
  - Entry: "0x2000:Code_x86_64"
    Name: walk
    Comment: Follows the list.
    Prototype:
      Kind: DefinedType
      Definition: "/TypeDefinitions/2-CABIFunctionDefinition"
  - Entry: "0x3000:Code_x86_64"
  - Entry: "0x4000:Code_x86_64"
    Name: raw
    Attributes: [NoReturn]
    Prototype:
      Kind: DefinedType
      Definition: "/TypeDefinitions/5-RawFunctionDefinition"
ImportedDynamicFunctions:
  - Name: puts
Segments:
  - StartAddress: "0x8000:Generic64"
    VirtualSize: 0x10
    Name: palette
    Comment: The colours.
