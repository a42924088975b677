"""The flash and stack that twelve rules take on a Cortex-M4, in float32.

It needs gcc-arm-none-eabi and libnewlib-arm-none-eabi. Flash is what calling the functions adds to
an empty program, maths library included. Stack is the sum of their frames, without that library's.
"""

import subprocess
import tempfile
from pathlib import Path

import pandas as pd

from rbfnet import RBFRegressor
from timing import ROOT

BUILD = (
    "arm-none-eabi-gcc -std=c99 -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os "
    "-fstack-usage -ffunction-sections -fdata-sections -Wl,--gc-sections --specs=nano.specs "
    "--specs=nosys.specs main.c -lm -o a.elf && arm-none-eabi-size a.elf"
)
CALLS = {
    "predict": "model_predict(row, &low);",
    "and covered": "low += model_covered(row);",
    "and interval": "model_interval(row, high, &low, &high);",
}


def sizes(folder, calls):
    """Bytes of flash, of static RAM and of stack."""
    (folder / "main.c").write_text(
        '#define MODEL_LINKAGE static inline\n#include "model.h"\n'
        "float row[MODEL_INPUTS], low, high;\n"
        f"int main(void) {{ {calls} return row[0] + low + high; }}\n"
    )
    words = subprocess.check_output(BUILD, shell=True, cwd=folder, text=True).split()
    text, data, zeroed = map(int, words[6:9])
    frames = next(folder.glob("*.su")).read_text().splitlines()
    return pd.Series(
        {
            "flash": text + data,
            "static": data + zeroed,
            "stack": sum(int(f.split()[-2]) for f in frames),
        }
    )


def main():
    X = pd.read_csv(ROOT / "examples/concrete.csv")
    model = RBFRegressor(max_conditions=4).fit(X, X.pop("compressive_strength"))
    with tempfile.TemporaryDirectory() as name:
        folder, calls = Path(name), ""
        model.export(folder / "model.h", float32=True)
        empty = sizes(folder, "")
        for label, call in CALLS.items():
            calls += call
            print(f"{model.n_units_} rules, {label}:", (sizes(folder, calls) - empty).to_dict())


if __name__ == "__main__":
    main()
