file: 1.mostFrequentWord.py
parts:
  mostFrequentWord:
    points: 30
    call: mostFrequentWord(text)
    domain: is_graded_text(text)
    forbid: [str.split, str.rsplit]
    require: [{use: str.upper, before: list.sort}, {use: list.sort, on: words}]
    helpers: [{returns: words}]
    probe: text, words in plain_texts()
    names: note
    tests:
      - {name: examples, for: text in EXAMPLE_TEXTS, show: public, weight: 0}
      - {name: counts and ties, for: text in tidy_texts()}
      - {name: "punctuation, spacing and a long text", for: text in messy_texts()}
