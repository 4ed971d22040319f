import pytest

from terriscan_lib.lots.planner import Request
from terriscan_lib.model.cities import Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Settings
from terriscan_lib.store import drafts, yaml_files


def test_text_stays_text():
    text = b"{country: NO, id: 0010, big: 1e6, time: 12:30}"
    loaded = {"country": "NO", "id": "0010", "big": 1e6, "time": "12:30"}
    assert yaml_files.load(text, "f") == loaded


def test_what_is_written_reads_back():
    value = {"ids": ["0010", "1e5", "12", "null", "القنيطرة", "a: b"], "small": 1e-7, "none": None}
    assert yaml_files.load(yaml_files.dump(value), "f") == value


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_notepad_saves_it(encoding):
    assert yaml_files.load("name: Bouaké\r\n".encode(encoding), "f") == {"name": "Bouaké"}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 45))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"a: 1\na: 2", "line 2: a is repeated"),
        (b"a: [1", "line"),
        ("a: Bouaké".encode("cp1252"), "not UTF-8"),
        (b"[" * 100_000, "nest"),
        (b"[" * 50 + b"]" * 50, "nested more than 40"),
        (BOMB.encode(), "more than 3,000,000 values"),
        (b"!!python/object/apply:os.getcwd []", "constructor"),
        (
            b"a: &a " + b"x" * 100_000 + b"\nb: [" + b"*a, " * 400 + b"]",
            "unfold to more than 30 MB",
        ),
        (b"a: &a [*a]", "nested more than 40"),
        (CHAIN.encode(), "nested more than 40"),
        (b" " * 30_000_001, "larger than 30 MB"),
        (b"a: !!int many", "does not fit the !!tag"),
        (b"a: !!timestamp soon", "does not fit the !!tag"),
        (b"a: \x1b[32mgreen", "control character"),
        (b"a:\n\t- b", "line 2 is indented with a tab"),
        ("a:\xa0b\nc: d".encode(), "line 1 has a no-break space"),
        (b"```yaml\na: b\n```", "line 1 is a Markdown fence"),
    ],
    ids=range(17),
)
def test_refusals(data, cause):
    with pytest.raises(BadInput, match=f"panel.yaml.*{cause}"):
        yaml_files.load(data, "panel.yaml")


PANEL = """cities:
  - {code: TEMA, names: [Témara], country: MA, lon: -6.9, lat: 33.9}
  - code: BOUA
    names: [Bouaké]
    country: CI
    lon: -5.031
    lat: 7.694
"""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            PANEL.replace("-5.031", "-5,031"),
            "cities.1.lon (line 6): Input should be a valid number",
        ),
        (PANEL.replace("    country: CI\n", ""), "cities.1.country (line 3): Field required"),
        (PANEL.replace(" CI", ""), "cities.1.country (line 5): it has no value"),
        (PANEL.replace("BOUA", "nul"), "(line 3): Windows cannot have a folder called NUL"),
        (PANEL.replace("BOUA", "tema"), "TEMA is the code of more than one city"),
        (PANEL + "\xa0\xa0typology: inland\n", "line 8 has a no-break space"),
        ("# Nothing yet.\n", "it is empty"),
        ("- BOUA\n", "is not a set of `key: value` lines"),
        ("cities: [" + "1, " * 120 + "]", "; and 100 more"),
    ],
    ids=range(9),
)
def test_a_wrong_field_is_named_with_its_line(tmp_path, text, cause):
    (tmp_path / "panel.yaml").write_text(text, "utf-8")
    with pytest.raises(BadInput, match=r"^panel\.yaml: ") as error:
        drafts.read(Panel, tmp_path, "panel.yaml")
    assert cause in str(error.value)


def test_a_keyword_is_read_in_any_letter_case(tmp_path):
    (tmp_path / "order.yaml").write_text(
        "action: Withdraw\nsummary: Withdraw\nclass: b\ncells: {BOUA: [population]}\n"
        "premise: {text: It is engraved., states: [grave, Qualifie]}\n"
    )
    order = drafts.read(Request, tmp_path, "order.yaml")
    assert (order.action, order.summary, order.class_) == ("withdraw", "Withdraw", "B")
    assert list(order.premise.states) == ["GRAVE", "QUALIFIE"]
    (tmp_path / "settings.yaml").write_text(
        "models: {hunter: {provider: OpenAI, model: Big, context_tokens: 8192}}"
    )
    hunter = drafts.read(Settings, tmp_path, "settings.yaml").models["hunter"]
    assert (hunter.provider, hunter.model) == ("openai", "Big")


def test_drafts_are_found_in_one_order_whatever_saved_them(tmp_path):
    for name in ("b.yml", "C.YAML", "a.yaml.txt", "notes.txt", "._b.yml", "b.yml~"):
        (tmp_path / name).touch()
    found = drafts.yaml_paths(tmp_path.parent, tmp_path.name)
    assert [path.partition("/")[2] for path in found] == ["C.YAML", "a.yaml.txt", "b.yml"]


def test_ten_thousand_cities_and_an_order_for_all_their_cells_are_within_the_limits():
    first = (drafts.starter() / drafts.PANEL).read_bytes().split(b"  - code: ")[1]
    cells = ", ".join(drafts.starter_registry().indicators).encode()
    for entry in (b"- code: " + first.replace(b"\n  ", b"\n"), b"- [%s]\n" % cells):
        # Real entries, and at a hundredth of both the number and the limits.
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(yaml_files, "MAX_BYTES", yaml_files.MAX_BYTES // 100)
            patch.setattr(yaml_files, "MAX_VALUES", yaml_files.MAX_VALUES // 100)
            assert len(yaml_files.load(entry * 100, "f")) == 100
