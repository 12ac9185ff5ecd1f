"""A page, parsed strictly enough to notice markup that came from a student."""

from html.parser import HTMLParser

_VOID = {"meta", "input"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements = []
        self._open = []
        self.feed(html)
        assert not self._open

    def handle_starttag(self, tag, attrs):
        element = {"tag": tag, "text": "", "class": "", **dict(attrs)}
        self.elements.append(element)
        if tag not in _VOID:
            self._open.append(element)

    def handle_endtag(self, tag):
        assert self._open.pop()["tag"] == tag

    def handle_data(self, data):
        for element in self._open:
            element["text"] += data

    def find(self, selector):
        tag, *classes = selector.split(".")
        return [
            each
            for each in self.elements
            if each["tag"] == tag and set(classes) <= set(each["class"].split())
        ]

    def texts(self, selector):
        return [each["text"] for each in self.find(selector)]

    def section(self, id):
        found = (each for each in self.find("section") if each["aria-labelledby"] == id)
        return next(found, {"text": None})["text"]

    @property
    def text(self):
        return self.texts("main")[0]
