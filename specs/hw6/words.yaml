file: 1.mostFrequentWord.py
parts:
  mostFrequentWord:
    points: 30
    call: mostFrequentWord(text)
    domain: is_graded_text(text)
    forbid: [str.split, str.rsplit]
    helpers: [{returns: words, <<: &roughly {ignore: [case, padding], extra: 2}}]
    require: [{use: str.upper, before: list.sort}, {use: list.sort, on: words, <<: *roughly}]
    probe: text, words in plain_texts()
    names: note
    tests:
      - {name: examples, for: text in EXAMPLE_TEXTS, show: public, weight: 0}
      - {name: one clear winner, for: text in tidy_texts(tied=False)}
      - {name: ties and untidy text, for: text in tricky_texts(), limits: {slowdown: 5000}}
