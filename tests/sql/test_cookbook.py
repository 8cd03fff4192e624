"""Every query of the cookbook gives the answer that its question promises."""

import re
import shutil

from support import EXAMPLES, ROOT, run

PAGE = (ROOT / "docs/cookbook.md").read_text("utf-8")
# In the order of the page: something that the answer holds, and something that it must not.
ANSWERS = [
    ("columnist", "reporter"),
    ("the light was", "the light returns"),
    ("the limpet wanders while", "harbour"),
    ("neap tide", "spring tide"),
    ("wander", "crab"),
    ("'changed', 'The shore crab", "'kept', 'No creature"),
    ("Periwinkles shut", "limpet wanders"),
    ("periwinkles", "limpet"),
    ("the limpet wanders while the water covers it", "crab"),
    ("the limpet wanders while the water covers it", "harbour office"),
    ("Our councillors", "limpet wanders"),
    ("'columnist', 'councillor'", "library"),
    ("Printed and sold", "Our councillors"),
    ("Printed and sold", "In fog"),
    ("shore-1859.txt', 'shelf/naturalist/shore-1872.txt", "library"),
    ("'library/lighthouses.txt', 'shelf/columnist/fog.txt'", "1859.txt', 'shelf/naturalist"),
    ("'shelf/columnist/fog.txt', 'library/lighthouses.txt', 'verbatim'", "limpets"),
    ("'library/bread.txt', 0.0", "fog.txt', 0.0"),
    ("essay.txt', 'library/", "shelf"),
    ("shelf/columnist/limpets.txt", "crabs"),
    ("The keeper carried oil", "One guide says"),
    ("'The keeper carried oil", "I climbed"),
]


def test_the_answers(store):
    shutil.copytree(EXAMPLES, "examples")
    for arguments in re.findall(r"^echoline (index .*)", PAGE, re.M):
        run(*arguments.split())
    store.refresh()
    queries = re.findall(r"```sql shelf\n(.*?)```", PAGE, re.S)
    for query, (present, absent) in zip(queries, ANSWERS, strict=True):
        answer = str(store.sql(query).fetchall())
        assert present in answer and absent not in answer, f"{query}\n{answer}"


def test_the_nightly_recipe_accuses_nobody_on_the_first_night(store):
    store.index(EXAMPLES / "library", prefix="library")
    (recipe,) = re.findall(r"```sql shelf\nWITH night AS \(.*?\),\n(.*?)```", PAGE, re.S)
    assert (
        store.sql(f"WITH night AS (SELECT DATE '2000-01-01' AS began), {recipe}").fetchall() == []
    )
