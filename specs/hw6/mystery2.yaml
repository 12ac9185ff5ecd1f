file: [mysteryCode2.py, 4.mysteryCode2.py]
parts:
  mystery2A:
    points: 2
    manual: &role
      answer: comment
      question: What is this function's role in the game? Line-by-line narration earns nothing.
      # A line made only of the words of an instruction, such as "TODO: your comment here".
      placeholder: |-
        (?x: (?= .* \b (?: to[ ]?do | fixme | here | replace | comment | answer | placeholder ) \b )
          [\W_]* (?: (?: to[ ]?do | fixme | placeholder | replace | write | put | add | insert
          | place | fill | describ(?:e|es|ing) | explain(?:s|ing)? | say(?:s|ing)? | please | you
          | your | own | me | this | that | it | its | an? | the | one | few | plain | short | brief
          | concise | comments? | answer | description | explanation | summary | line | words | role
          | purpose | function | mystery\w* | following | what | does | is | goes | here | below
          | with | of | in | for ) \b [\W_]* )+ )
  mystery2B: {points: 2, manual: *role}
