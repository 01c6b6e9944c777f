"""Finds the policy passage that answers a question. A shared word is not enough."""

from resolver.models.practice import vocabulary as v
from resolver.models.practice.items import stems
from resolver.models.practice.patterns import any_of
from resolver.models.practice.reading import plain, sentences
from resolver.models.practice.view import Record, View

# The questions that each of the shop's passages answers. The first that fits wins.
TOPICS = {
    "Gift wrap": any_of(r"gift[ -]?wrap\w*, wrap\w*, gift (message|note)"),
    "Opening hours": any_of(r"""
        (opening|business|office|support|your|what) hours, (opening|closing) times?
        (you|support|shop|store|lines?) (\w+ )?(open|closed?), (anyone|anybody) there
        when can i (call|phone|reach|contact)
    """),
    "Charged twice": any_of(r"(charged?|billed) (me )?twice, double[ -]charge\w*"),
    "Damaged or missing items": any_of(r"""
        (if|policy|how long|how many)\b.*\b(damaged?|broken?|breaks|cracked|missing)
        (damaged?|broken|missing)\b.*\b(policy|what happens), refund policy
    """),
    "Late parcels": any_of(r"""
        (if|policy|when|how long)\b.*\b(late|lost|(not|never) (arrives?|comes?))
    """),
    "Returns": any_of(r"""
        returns? (policy|window|period), policy (on|for|about) returns
        (how long|how many days|(do|can|may) i)\b.*\b(return|send \w+ back)
        (accept|take|allow|do|about) returns, how do returns work
        if\b.*\b(change my mind|wrong (item|thing|one))
    """),
    "Delivery times": any_of(r"""
        how (long|soon|fast|quickly|many)\b.*\b(deliver\w*|ship\w*|arrive|dispatch)
        (delivery|shipping|dispatch) times?, when do you (ship|dispatch|send)
    """),
}
# None of those passages says anything about these.
BEYOND = any_of(r"""
    abroad, overseas, international\w*, express, next[ -]day, holidays?, christmas
    (deliver\w*|ship\w*|take|get) to (?!(arrive|ship|deliver|get|come|be|me)\b)\w+
    easter, sale, warranty, guarantee, in person, without
""")
PRICE = any_of("how much(?! time), costs?, fees?, free, pays?, price, postage")
FILLER = {"how", "long", "many", "much", "who", "where", "tell", "offer", "also"}


def asked(text: str) -> list[str]:
    """The sentences that ask something, made plain."""
    said = sentences(plain(text))
    return [each for each in said if "?" in each or v.ASKING.search(each)]


def topic_of(question: str) -> str | None:
    title = next((t for t in TOPICS if TOPICS[t].search(question)), None)
    if BEYOND.search(question) or (PRICE.search(question) and title != "Gift wrap"):
        return None
    return title


def passage_on(question: str, view: View) -> Record | None:
    """The passage on its topic, or else one that has every word of the question."""
    title = topic_of(question)
    words = set(stems(question)) - FILLER
    for passage in view.records("passage"):
        if passage["title"] == title:
            return passage
        is_new = passage["title"] not in TOPICS  # Perhaps a learner has added it.
        has_all = words <= set(stems(f"{passage['title']} {passage['text']}"))
        if title is None and is_new and len(words) > 1 and has_all:
            return passage
    return None


def passages_on(text: str, view: View) -> list[Record]:
    """The passages that answer the ticket, or none if a question is left open."""
    found = [passage_on(question, view) for question in real_questions(text)]
    if not all(found):
        return []
    return list({passage["title"]: passage for passage in found if passage}.values())


def real_questions(text: str) -> list[str]:
    """All but such as "Quick question." and "Can you help?"."""
    empty = FILLER | {"quick", "question", "help", "anyone", "possible", "wondering"}
    return [each for each in asked(text) if set(stems(each)) - empty]
