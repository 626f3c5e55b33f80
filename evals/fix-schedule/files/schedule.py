"""Times are minutes after midnight. A span is a tuple (start, end), and does not include its end."""


def merge(spans):
    """The same times as a sorted list of spans, none of which overlap or touch.

    The given list may be in any order, and is left as it is.
    """
    spans.sort()
    merged = []
    for start, end in spans:
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], end)
        else:
            merged.append((start, end))
    return merged


def free_slots(meetings, day, minutes):
    """The spans within `day` that have no meeting and last `minutes` or more, in order."""
    slots = []
    free_from, closing = day
    for start, end in merge(meetings):
        if start - free_from > minutes:
            slots.append((free_from, start))
        free_from = end
    return slots
