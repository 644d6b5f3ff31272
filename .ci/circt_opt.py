"""The part of circt-opt that the tests use, on CIRCT's Python wheel, which ships no programs.

Usage: circt-opt [--split-input-file] [--PASS[=OPTIONS]]... [FILE]
"""

import sys

import circt
from circt import ir, passmanager

# The wheel loads these dialects only as the dependencies of passes. On an empty module none of them runs.
LOAD_DIALECTS = (
    "builtin.module(builtin.module(lower-scf-to-calyx, lower-loopschedule-to-calyx,"
    " func.func(convert-affine-to-loopschedule)))"
)
SPLIT = "--split-input-file"
FUNCTION_PASSES = {"convert-affine-to-loopschedule"}


def pass_text(flag: str) -> str:
    name, _, options = flag.lstrip("-").partition("=")
    text = f"{name}{{{options}}}"
    return f"func.func({text})" if name in FUNCTION_PASSES else text


def main(arguments: list[str]) -> int:
    if "--version" in arguments:
        print("CIRCT, from its Python wheel")
        return 0
    flags = [word for word in arguments if word.startswith("-") and word not in ("-", SPLIT)]
    files = [word for word in arguments if not word.startswith("-")]
    with open(files[0] if files else 0, encoding="utf-8") as stream:
        text = stream.read()
    with ir.Context() as context:
        circt.register_dialects(context)
        passmanager.PassManager.parse(LOAD_DIALECTS).run(ir.Module.parse("").operation)
        pipeline = f"builtin.module({','.join(map(pass_text, flags))})"
        for chunk in text.split("// -----") if SPLIT in arguments else [text]:
            try:
                module = ir.Module.parse(chunk)
                passmanager.PassManager.parse(pipeline).run(module.operation)
            except (ir.MLIRError, ValueError) as error:
                print(error, file=sys.stderr)
                return 1
            print(module)
    return 0


sys.exit(main(sys.argv[1:]))
