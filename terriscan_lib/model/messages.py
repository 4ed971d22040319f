"""The mark on English text that is translated only when it is shown."""


def N_(text: str) -> str:
    """The text unchanged. The call puts it in the message catalogues, as gettext's `N_` does.

    An f-string becomes a template, by which `Words.stored` recognises the sentence later. Write
    `{field!s}` where the field holds a person's own words, which are never translated.
    """
    return text
