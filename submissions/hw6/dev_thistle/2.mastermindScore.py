# WRITTEN BY (NAME & ANDREW ID): Dev Thistle (dthistle)
# 15-110 section: B

def mastermindScore(code, guess):
  black = 0
  white = 0
  rest = []
  for k in range(0, 4):
    if code[k] == guess[k]:
      black += 1
    else:
      rest.append(code[k])
  for k in range(0, 4):
    if code[k] != guess[k] and guess[k] in rest:
      white += 1
  return [black, white]
