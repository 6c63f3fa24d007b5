import pytest

from oneseam.project.root import open_project

TEMPLATE = """
def NAME(base):
    amounts = [base, -1, 0, 7, 40, 900]
    total = 0
    for amount in amounts:
        if amount < 0:
            continue
        if amount > 500 and base >= 0:
            total += amount // 10
        elif amount > 20:
            total += amount // 5
        else:
            total += amount
    labels = []
    for amount in amounts:
        if amount == 0:
            labels.append("free")
        elif amount % 2:
            labels.append("odd")
        else:
            labels.append("even")
    summary = ",".join(labels)
    return {"total": total, "summary": summary}

"""


@pytest.fixture
def rules():
    """Three functions with seams, on lines 5, 29 and 53, after a trivial one."""
    functions = "".join(TEMPLATE.replace("NAME", name) for name in ("duty", "fees", "rebate"))
    return "def clamp(n):\n    return max(n, 0)\n\n" + functions


@pytest.fixture
def project(repo, rules):
    repo.write({"setup.cfg": "", "src/shop/__init__.py": "", "src/shop/rules.py": rules})
    return open_project(repo.root)
