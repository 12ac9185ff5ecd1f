file: [mysteryCode2.py, 4.mysteryCode2.py]
parts:
  mystery2A:
    points: 2
    manual: &role
      answer: comment
      question: What is this function's role in the game? Line-by-line narration earns nothing.
      # A line made only of the words of an instruction, such as "TODO: your comment here".
      placeholder: |-
        (?x: (?= \W* $ | .* \b (?: to[ ]?do | fixme | placeholder | comment | here | your[ ]answer
                                 | replace[ ](?:this|me) | what[ ]does ) \b )
          \W* (?: (?: to[ ]?do | fixme | placeholder | replace | write | put | add | insert | place
          | fill | describ(?:e|es|ing) | explain(?:s|ing)? | say(?:s|ing)? | please | your? | own
          | me | this | that | its? | an? | the | one | few | plain | short | brief | concise
          | comment | answer | description | explanation | summary | line | words | role | purpose
          | function | mystery\w* | following | what | do(?:es)? | is | goes | here | below | with
          | of | in | for ) \b \W* )* )
  mystery2B: {points: 2, manual: *role}
