import random
import subprocess

from oneseam.seam.diff import unified_diff


def test_git_applies_the_patch_of_any_edit(tmp_path):
    dice, patches, wanted = random.Random(1), [], {}
    for number in range(300):
        before = dice.choices(
            [b"\n", b"a\n", b"b\r\n", b"@@ -1 +1 @@\n", b"c\n", b"d\n"], k=dice.randint(1, 40)
        )
        after = list(before)
        for _ in range(dice.randint(1, 2)):
            at = dice.randint(0, len(after))
            after[at : at + dice.randint(0, 2)] = dice.choices(
                [b"\n", b"a\n", b"new\n"], k=dice.randint(1, 3)
            )
        old, wanted[f"{number}.py"] = b"".join(before), b"".join(after) + dice.choice([b"", b"", b"end"])
        (tmp_path / f"{number}.py").write_bytes(old)
        patches.append(unified_diff(f"{number}.py", old, wanted[f"{number}.py"]))
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=b"".join(patches), cwd=tmp_path, check=True)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == wanted
