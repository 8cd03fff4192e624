"""The files behind `format-1-mixed`: several languages, an archive and two collections.

Run by the release of format 1, as `python mixed_library.py FOLDER`, this wrote that warehouse from
files in FOLDER, and beside it what the release answered. A released fixture is never made anew.
"""

import json
import shutil
import sys
import time
import zipfile
from pathlib import Path

import echoline

TEXTS = {
    "it": "Il vecchio mugnaio contava i sacchi di farina ogni sera, perché temeva che i topi del "
    "granaio gli rubassero più di quanto pagasse al padrone.",
    "de": "Die Fährfrau strich ihre Ruder jeden Frühling grün an, weil der alte Bürgermeister "
    "behauptet hatte, daß diese Farbe die großen Hechte vertreibe.",
    "sr": "Стари пчелар је сваког јутра бројао кошнице иза воденице, јер је веровао да му "
    "лисица ноћу односи најбољи мед из шуме.",
    "el": "Ο γέρος φαροφύλακας καθάριζε κάθε πρωί τα τζάμια του φάρου, επειδή οι γλάροι "
    "άφηναν αλάτι και φτερά πάνω στο μεγάλο κρύσταλλο.",
    "zh": "老船夫每天清晨在河边修补渔网，因为他相信破网会把好运气全部漏进水里。",
    "en": "The beekeeper's niece labelled forty jars of heather honey 🐝 before the vil-\r\nlage "
    "fair opened, and sold none of them because of the rain.",
}
FIRST = "Nobody had oiled the turnstile of the old swimming baths since the caretaker retired."
SECOND = "A retired caretaker now oils the turnstile of the swimming baths on every second Friday."
ANSWERS = Path(__file__).parent / "warehouse/format-1-mixed.json"
QUERY = "\n\n".join([*TEXTS.values(), SECOND])
LONG = " ".join(f"Entry {n} of the ledger names a different harbour." for n in range(120))
QUESTIONS = {
    "documents": """SELECT doc_id, name, author, language, chars, words, indexed_at::VARCHAR,
        metadata, path, pages FROM documents ORDER BY 1""",
    "texts": "FROM texts ORDER BY 1",
    "codes": "SELECT doc_id, md5(wordlen || t9) FROM codes ORDER BY 1",
    # Those releases had no stop list for Chinese.
    "tokens": """
        SELECT doc_id, md5(list(t ORDER BY pos)::TEXT) FROM (
            SELECT tokens.* REPLACE (is_content OR language = 'zh' AS is_content)
            FROM tokens JOIN documents USING (doc_id)
        ) t GROUP BY 1 ORDER BY 1
    """,
    "occurrences": "FROM occurrences('entry 100 of the ledger')",
    "passages": "SELECT source, kind, score, source_start, source_end FROM passages($query)",
    **{
        method: f"SELECT source, round(score, 9) FROM sources($query, method := '{method}')"
        for method in ("phrases", "wordlen", "jaccard")
    },
}


def write_files(folder):
    folder.mkdir(parents=True)
    for language in ("it", "de", "sr"):
        (folder / f"{language}.txt").write_bytes(TEXTS[language].encode())
    (folder / "ledger.txt").write_text(LONG)
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        archive.writestr("ann/el.txt", TEXTS["el"])
        archive.writestr("bo/zh.txt", TEXTS["zh"])
        archive.writestr("bo/photo.png", b"")
    for name, rows in {
        "monday": [{"id": 1, "text": FIRST}, {"id": 2, "text": TEXTS["en"], "author": "Cy"}],
        "tuesday": [{"id": 1, "text": SECOND, "desk": "local"}],
    }.items():
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))


def answers(warehouse):
    asked = {
        name: warehouse.sql(question, {"query": QUERY} if "$" in question else None).fetchall()
        for name, question in QUESTIONS.items()
    }
    return comparable(json.loads(json.dumps(asked)))


def comparable(answers):
    """Without the Chinese text's scores and phrases, since those releases counted letters."""
    for row in answers["passages"]:
        row[2] = None if row[0].endswith("zh.txt") else row[2]
    answers["phrases"] = sorted(row for row in answers["phrases"] if not row[0].endswith("zh.txt"))
    return answers


if __name__ == "__main__":
    files, root = Path(sys.argv[1]), ANSWERS.with_suffix("")
    write_files(files)
    time.sleep(2.1)  # for the files' times to count
    with echoline.open(root, create=True) as made:
        made.index(files, prefix="lib", ignore=["tuesday.*", "it.txt"])
        made.index(files, prefix="lib", labels=echoline.Labels(metadata={"year": "2021"}))
        made.remove("lib/de.txt")
        ANSWERS.write_text(json.dumps(answers(made), ensure_ascii=False), "utf-8")
    shutil.rmtree(files)
