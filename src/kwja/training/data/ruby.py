"""From the readings of spans of a text to those of its words."""

from collections.abc import Iterator, Sequence

from kwja.document import Document, Word
from kwja.features.word_features import WordFeaturizer
from kwja.formats.labelled import Reading
from kwja.lexicon import readings
from kwja.lexicon.kana import to_hiragana
from kwja.text.folding import fold


def read_as_marked(document: Document, marked: Sequence[Reading], featurize: WordFeaturizer) -> Iterator[Word]:
    """Give the words that `marked` settles their readings."""
    if not marked:
        return
    sounds = {place: "" for span in marked for place in range(span.start, span.end)}
    inside = {place for span in marked for place in range(span.start + 1, span.end)}
    sounds |= {span.start: span.reading for span in marked}
    for sentence in document.sentences:
        candidates, start = featurize(sentence.words).readings, 0
        for end, last in enumerate(sentence.words, 1):
            if last.end in inside:
                continue
            words, choices, start = sentence.words[start:end], candidates[start:end], end
            places = range(words[0].start, last.end)
            whole = to_hiragana(fold("".join(sounds.get(place, document.text[place]) for place in places)))
            if any(place in sounds for place in places) and not readings.KANJI.search(whole):
                for word, reading in zip(words, _share_out(whole, words, choices) or (), strict=False):
                    word.reading = reading
                    yield word


def _share_out(whole: str, words: Sequence[Word], choices: Sequence[Sequence[readings.Candidate]]) -> list[str] | None:
    """A reading for each word, from its candidates. A lone word takes the whole, known or not."""
    ways: dict[int, list[str]] = {0: []}  # by how much of `whole` they spell
    for word, own in zip(words, choices, strict=True):
        spelt = [readings.spell(choice.reading, fold(word.standard)) for choice in own]
        ways = {
            done + len(choice): [*way, choice]
            for done, way in ways.items()
            for choice in spelt
            if whole.startswith(choice, done)
        }
    return [whole] if len(words) == 1 else ways.get(len(whole))
