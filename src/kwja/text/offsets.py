"""From offsets in the corrected text back to offsets in what the user typed."""

from bisect import bisect_left, bisect_right

from kwja.document import Document


def restore_offsets(document: Document) -> None:
    """A word that a correction inserted whole has an empty span; one that it touched covers the typo."""
    edits = document.edits
    if not edits:
        return
    starts, shift = [], 0  # where each replacement starts in the corrected text
    for edit in edits:
        starts.append(edit.start + shift)
        shift += len(edit.replacement) - (edit.end - edit.start)

    def restore(position: int, index: int) -> int:
        if index < 0:
            return position
        edit, into = edits[index], position - starts[index]
        if into >= len(edit.replacement):
            return edit.end + into - len(edit.replacement)
        return min(edit.start + into, edit.end)

    for word in document.words:
        word.start = restore(word.start, bisect_right(starts, word.start) - 1)
        word.end = restore(word.end, bisect_left(starts, word.end) - 1)
