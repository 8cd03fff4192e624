"""The copy that Python writes and the one that a browser saves are the same document."""

import random
from pathlib import Path

import pytest

import echoline
from echoline import Document, InputError
from echoline.reports.mentions import Class
from echoline.reports.reviews import UNTOUCHED
from support import edited, prose

_SAID = """() => [...document.querySelectorAll("main :is(h2, h3, p, li, dd, mark, a)")].map(
    (one) => [one.className, one.id, one.getAttribute("href"), one.textContent])"""


@pytest.mark.parametrize("seed", range(4))
def test_both_say_the_same_of_any_review(stocked, visit, seed):
    pick, lines = random.Random(seed), [prose(f"{seed}-{n}", 20) for n in range(16)]

    def borrower(name):
        first = pick.randrange(12)
        taken = edited(" ".join(lines[first : first + pick.randint(2, 6)]), seed, 0.05)
        return f"{prose(name, 40)} {taken} {prose(name * 2, 40)}"

    store = stocked({f"{name}.txt": borrower(name) for name in "abc"})
    text = "\n".join(f'🦀 "{line}"' if n % 4 == 1 else line for n, line in enumerate(lines))
    essays = [Document("own.txt", text), *(Document(f"{n}.txt", borrower(n)) for n in "xy")]
    found = list(store.check_many(essays, peers=True))
    gone = pick.choice(found[0].passages)
    review = {
        "off": pick.sample(range(4), seed % 3),
        "minWords": pick.choice([0, 25]),
        "quotations": bool(seed % 2),
        "dismissed": [{"first": gone.first_word, "words": gone.words, "reason": "<b>", "by": "Di"}],
        "remarks": "One\n\n<two>",
    }
    written = echoline.hand_back(found, "out", reviews=echoline.Reviews({"own.txt": review}))
    page = visit(written[0])
    page.locator("tbody th").get_by_role("link", name="own.txt").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the student's copy").click()
    download.value.save_as("saved.html")
    assert download.value.suggested_filename == written[1].name
    assert visit("saved.html").evaluate(_SAID) == visit(written[1]).evaluate(_SAID)


@pytest.mark.parametrize(
    ("remark", "named"),
    [
        ("Ann, you will see. Essay two is due.", []),
        ("Ask Will.", ["Will Müller"]),
        ("like muller's", ["Will Müller"]),
        ("Di Fox has this too", ["foxdi"]),
        ("这是王小明的", ["王小明"]),
        ("See Zora's.", ["essay_zora"]),
    ],
)
def test_which_remarks_name_a_classmate(store, visit, remark, named):
    authors = ["Ann Lee", "Ann Orr", "Will Müller", "foxdi", "王小明"]
    essays = [
        Document(f"{n}.txt", f"It will do. {prose(n)}", author=a) for n, a in enumerate(authors)
    ]
    found = list(store.check_many([*essays, Document("essay_zora.txt", "An essay.")]))
    assert Class(found).named_in({**UNTOUCHED, "remarks": remark}, found[0]) == named
    echoline.report(found).save("report.html")
    page = visit()
    page.locator("tbody").get_by_role("link", name="Ann Lee").click()
    page.get_by_label("Remarks").fill(remark)
    warning = page.locator("[data-slot=naming]").text_content()
    assert named[0] in warning if named else not warning


def test_no_page_names_a_flag(store):
    advice = "Give --ocr to read it.", "Try --language.", "Name its column with --text-column."
    unread = [InputError(f"{n}.pdf", f"has no text. {one}") for n, one in enumerate(advice)]
    pictures = echoline.ResultWarning("pictures", f"1 picture may hold text. {advice[0]}")
    found = store.check_many([Document(f"{n}.txt", prose(n), warnings=(pictures,)) for n in "ab"])
    for path in echoline.hand_back(found, "out", unread):
        body = Path(path).read_text("utf-8").partition("<body>")[2].partition('type="module"')[0]
        assert " --" not in body
