"""Packing Python for the pages. tests/browser runs what is packed."""

import base64
import gzip
import io
import json
import random
import subprocess
import sys
from zipfile import ZipFile

import pytest

from logitbook import formulas, worker
from tools.extension.answering import embedded
from tools.pages import ROOT
from tools.runtime import fetching, packing, shipping, trimming


def test_pieces_join_up_and_are_named_by_their_content(tmp_path):
    content = random.Random(0).randbytes(packing.PIECE + 10)
    scripts = packing.pack("a", content, tmp_path)
    pieces = [(tmp_path / script).read_text().split('"')[1] for script in scripts]
    assert len(pieces) == 2
    assert gzip.decompress(b"".join(map(base64.b64decode, pieces))) == content
    assert packing.pack("a", content, tmp_path) == scripts
    assert not {*packing.pack("a", content + b"!", tmp_path)} & {*scripts}


def test_each_wheel_has_one_pin():
    assert [pin.partition("==")[0] for pin in fetching.read_library_pins()] == [*fetching.LIBRARIES]


def test_the_lock_names_no_registry():
    assert '"resolved"' not in (ROOT / "package-lock.json").read_text(encoding="utf-8")


def test_the_library_is_shipped_without_what_a_page_cannot_import():
    names = ZipFile(io.BytesIO(shipping.library_archive())).namelist()
    assert "logitbook/worker.py" in names
    assert not [name for name in names if "/figures/" in name or name.endswith(".pyc")]


def test_embedded_data_cannot_end_its_element():
    data = {"hint": "</script><!--"}
    inside = embedded(data).partition(">")[2].removesuffix("</script>")
    assert "<" not in inside and json.loads(inside) == data


def run_task(task, **arguments):
    return json.loads(worker.handle_request(json.dumps({"task": task, **arguments})))


def test_each_listed_name_can_be_typed_as_it_is_listed():
    notation = formulas.softmax().record()
    entries = run_task("list_names", notation=notation, declarations="u > 0")
    names = [entry["typed"] for entry in entries]
    assert {"u", "theta[k, j]", "J(theta)"} <= {*names}
    for name in names:
        review = run_task(
            "review_derivation", notation=notation, declarations="u > 0\nt", text=f"{name} = {name}"
        )
        assert [step["status"] for step in review["steps"]] == ["proved"], name


@pytest.mark.parametrize(
    ("declarations", "status", "english", "chinese"),
    [("", "refuted", "the left side is", "左边为"), ("u >", "unread", "declaration", "声明")],
)
def test_a_review_is_in_the_requested_language(declarations, status, english, chinese):
    request = {"notation": formulas.binary().record(), "text": "g(z) = z"}
    for language, expected in (("en", english), ("zh", chinese)):
        review = run_task(
            "review_derivation", **request, declarations=declarations, language=language
        )
        [step] = review["steps"]
        assert step["status"] == status and expected in step["message"]


def test_nothing_that_the_library_imports_is_trimmed():
    program = "import sys, logitbook.exercises as e; e.Code, e.Formula; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    folders = {module.rpartition(".")[0] for module in modules}
    files = [m.replace(".", "/") + ("/__init__.py" if m in folders else ".py") for m in modules]
    assert "sympy/core/add.py" in files
    assert [file for file in files if trimming.UNUSED.match(file)] == []
