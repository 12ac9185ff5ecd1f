file: [mysteryCode2.py, 4.mysteryCode2.py]
parts:
  mystery2A:
    points: 2
    manual: &role
      answer: comment
      question: What is this function's role in the game? Line-by-line narration earns nothing.
      # A line made only of the words of an instruction, such as "TODO: your comment here".
      placeholder: |-
        (?x: (?= \W* (?: mystery\w* \W* | x+ )? $ | .* (?: : | \.\.\. | \?\? ) $
               | .* \b (?: to[ ]?do | fixme | placeholder | comment | here | what
                         | your[ ](?: answer | description | explanation )
                         | (?: replace | describe | explain | fill )[ ](?: this | me ) ) \b )
          \W* (?: (?: to[ ]?do | fixme | placeholder | replace | write | put | add | insert | place
          | fill | describ(?:e|es|ing) | explain(?:s|ing)? | say(?:s|ing)? | please | your? | own
          | me | this | that | its? | an? | the | one | few | plain | short | brief | concise
          | comment | answer | description | explanation | summary | line | words | role | purpose
          | function | mystery\w* | following | what | do(?:es)? | is | goes | here | below | with
          | of | in | for | you | must | x+ | code[ ]here ) \b \W* )* )
  mystery2B: {points: 2, manual: *role}
